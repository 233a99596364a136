// Compiled code's side of a call of native code, during which the thread is safe: see vm/safepoints/Safepoints.h.
#pragma once

#include <vector>

#include "shark/builder/Builder.h"

namespace thresher::shark {

// The references among `arguments` stay alive until the method returns.
void enterNative(Builder& builder, const std::vector<Node*>& arguments);
void leaveNative(Builder& builder);

}  // namespace thresher::shark
