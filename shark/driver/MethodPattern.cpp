#include "shark/driver/MethodPattern.h"

#include <fnmatch.h>

#include <algorithm>
#include <ranges>

namespace thresher::shark {

bool matchesAny(std::string_view patterns, const std::string& name) {
  return std::ranges::any_of(std::views::split(patterns, ','), [&](const auto& pattern) {
    return fnmatch(std::string(pattern.begin(), pattern.end()).c_str(), name.c_str(), 0) == 0;
  });
}

}  // namespace thresher::shark
