// The time of day as text. fmt has this too, but clang 22 cannot compile that header of fmt 10.1.
#pragma once

#include <array>
#include <ctime>
#include <string>

namespace thresher {

// `pattern` is strftime's.
inline std::string formatTime(const char* pattern, std::time_t time = std::time(nullptr), bool isLocal = true) {
  std::tm parts{};
  isLocal ? localtime_r(&time, &parts) : gmtime_r(&time, &parts);
  std::array<char, 64> text{};
  return {text.data(), std::strftime(text.data(), text.size(), pattern, &parts)};
}

}  // namespace thresher
