// This process as the target of compiled code: the layout of its structures here, the back end for its processor in
// Plugin.h, and its code memory in Placement.h.
#pragma once

#include "shark/ir/Runtime.h"

namespace thresher::shark {

Layout hostLayout();

}  // namespace thresher::shark
