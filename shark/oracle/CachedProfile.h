// A method that runs cached code gathers no profile, though it may yet be inlined or compiled again. So the code brings
// the profile that it was compiled from, which joins the method's own when a compilation first looks at that.
#pragma once

#include <cstdint>
#include <vector>

#include "vm/objects/Method.h"

namespace thresher::shark {

// The method's counts, in their order; then each event with its bci. Only for a method with the same bytecode.
using ProfileCopy = std::vector<uint32_t>;

ProfileCopy copyProfile(Method& method);
// Replaces any that was offered before, unless that has been merged.
void offerCachedProfile(Method& method, ProfileCopy profile);
void mergeCachedProfile(Method& method);

}  // namespace thresher::shark
