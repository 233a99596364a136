// Downcalls and upcalls through libffi: see vm/linking/Foreign.h. A descriptor has only primitives and Object.
#pragma once

#include "vm/linking/Foreign.h"
#include "vm/objects/Method.h"
#include "vm/objects/Object.h"

namespace thresher::zero {

// Permanent, and shared by all functions of that shape.
Method& downcallMethod(const ForeignShape& shape, const Symbol* descriptor);

// A C function that invokes `handle` on the thread that `enter` gives. Null if there is no memory for it.
void* makeUpcall(const ForeignShape& shape, const Symbol* descriptor, Object& handle, Thread& (*enter)());
// False if it is no such function.
bool freeUpcall(Thread& thread, void* function);

}  // namespace thresher::zero
