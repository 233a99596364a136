// Shows the collector what each thread holds outside its native stack.
#pragma once

#include <cstddef>

#include "vm/heap/Heap.h"
#include "vm/support/FunctionRef.h"

namespace thresher {

struct Frame;
class Thread;

// Between these calls, the fields, handles, monitors and interpreted frames of a platform thread are roots, as are
// those of the continuations that it runs, and it may allocate.
void addRootsOf(Thread& thread);
void removeRootsOf(Thread& thread);

// Those of one context, to be scanned conservatively.
void forEachRangeOf(const Thread& thread, FunctionRef<void(const void* start, size_t bytes)> visit);
// Overwrites what compiled frames will not use again. Their thread does not run meanwhile.
void clearDeadWords(Frame* top);

}  // namespace thresher
