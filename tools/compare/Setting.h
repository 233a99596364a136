// Where a comparison was made, for its reader.
#pragma once

#include <filesystem>
#include <string>

namespace thresher::tools {

struct Setting {
  std::string jdk;        // "Debian 17.0.15"
  std::string processor;  // "AMD EPYC, x86_64, 2 processors"
};

Setting describeSetting(const std::filesystem::path& image);

}  // namespace thresher::tools
