#include "shark/driver/MethodPattern.h"

#include <fnmatch.h>

#include "vm/support/Split.h"

namespace thresher::shark {

bool matchesAny(std::string_view patterns, const std::string& name) {
  bool anyIncludes = false;
  bool included = false;
  for (const std::string_view pattern : split(patterns, ',')) {
    const bool excludes = pattern.starts_with('!');
    const bool matches = fnmatch(std::string(pattern.substr(excludes ? 1 : 0)).c_str(), name.c_str(), 0) == 0;
    if (excludes && matches) return false;
    anyIncludes |= !excludes;
    included |= matches;
  }
  return anyIncludes ? included : !patterns.empty();
}

}  // namespace thresher::shark
