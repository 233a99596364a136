// Looking at what a run printed, which may be large, and need not be text.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace thresher::tools {

// Such as `line 3 is "a", not "b"`; none if the files are the same.
std::optional<std::string> firstDifference(const std::filesystem::path& got, const std::filesystem::path& expected);

// The start of the file's first line, in quotes.
std::string firstLine(const std::filesystem::path& file);

}  // namespace thresher::tools
