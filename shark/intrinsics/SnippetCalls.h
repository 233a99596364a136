// Inlines a call of a snippet's method. A vector is read from its box and put in a new one by ordinary loads and
// stores, so escape analysis removes these boxes as it does other objects.
#pragma once

#include "shark/intrinsics/Intrinsics.h"

namespace thresher::shark {

Replacement inlineSnippet(GuardedBuilder& b, const MethodFacts& callee, Arguments arguments);

}  // namespace thresher::shark
