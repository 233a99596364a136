// All continuations, as the collector sees them. One that runs is a root. A parked one is traced from its object,
// through a summary (vm/heap/Summaries.h): so it costs a collection nothing unless it has run since the last, and it
// is freed once it cannot be reached.
#pragma once

#include <span>

#include "vm/support/FunctionRef.h"
#include "vm/threads/Continuation.h"

namespace thresher::continuations {

// For an object that has just been allocated, and has been promised a stack.
void add(Object& object);
// Its summary no longer stands for its stack. It is not frozen.
void noteChanged(Continuation& continuation);

// The world is stopped in all that follow.
void forEach(FunctionRef<void(Continuation&)> visit);

// At the start of a pause. `prepare` first gets each stack that needs a new summary, unless it is frozen.
void summarize(FunctionRef<void(Thread& context)> prepare);
// Roots, for the stacks whose summaries found no room in the heap.
std::span<const uintptr_t> cellsWithoutSummary();

}  // namespace thresher::continuations
