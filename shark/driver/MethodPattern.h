#pragma once

#include <string>
#include <string_view>

namespace thresher::shark {

// Whether a name such as "java.lang.String::indexOf" matches one of the shell patterns, which commas separate.
// One that starts with "!" excludes; if there are only such, all other names match.
bool matchesAny(std::string_view patterns, const std::string& name);

}  // namespace thresher::shark
