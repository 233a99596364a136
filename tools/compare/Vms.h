// The VMs that can be compared.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace thresher::tools {

struct Vm {
  enum class Cache : uint8_t { None, Empty, Warm };

  std::string name;  // for --vm
  std::string title;
  std::filesystem::path launcher;
  std::vector<std::string> flags;
  Cache cache = Cache::None;
  std::string peer;  // the name of the JDK's VM that does the same job
  bool isPresent = true;
};

std::vector<std::string> vmNames();

// Those that are named, or all that are present, in the table's order.
std::vector<Vm> chooseVms(const std::filesystem::path& image, const std::vector<std::string>& names);

}  // namespace thresher::tools
