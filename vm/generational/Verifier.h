// -XX:+VerifyHeap. It finds references by the classes' fields, not by the maps that the marker uses, and aborts at a
// fault. The world is stopped, and the heap has been swept.
#pragma once

#include "vm/generational/Allocator.h"
#include "vm/generational/Space.h"

namespace thresher::generational {

// Each reference in an old object is to a cell in use, and is on a dirty card if that cell is young.
void verifyBeforeCollection(const Space& space, Allocator& allocator);
// The old cells hold the roots and all that they themselves refer to. So they include all that any trace would reach.
void verifyAfterCollection(const Space& space, Allocator& allocator);

}  // namespace thresher::generational
