// Continuations, on which the library builds virtual threads.
//
// Each has a context and two stacks of its own (ContinuationStacks.h), so a switch copies nothing, and frames of either
// engine need know nothing of it. What belongs to the OS thread is lent to the context while it runs: the Carrier, and
// the free lists. No C++ frame that could be caught out by a change of OS thread is ever below a yield, since each call
// from C++ into Java pins the continuation.
#pragma once

#include "vm/threads/Continuation.h"
#include "vm/threads/Thread.h"

namespace thresher {

// The library's numbers.
enum class Pinned : int32_t { No = 0, CriticalSection = 2, Native = 3, Monitor = 4 };

// For a new instance. It raises OutOfMemoryError now if there would be no stack later, when no caller could be told.
Result<void> registerContinuation(Thread& thread, Object& object);

// Returns when the continuation yields or ends. What it threw is then pending.
void runContinuation(Thread& parent, Continuation& continuation, bool isVirtualThread);

// These take the context of a continuation.
Pinned whyPinned(const Thread& context);
// Unless it is pinned, returns once it is run again.
Pinned tryYield(Thread& context);

// Runs `action`, which must not poll, on the context of a parked continuation. False if that is running.
bool readParked(Continuation& continuation, FunctionRef<void(const Thread&)> action);

// For tools, which may change the frames if the world is stopped. The caller is within withThreads.
// Null unless it has begun and not ended. A parked one's context may be gone after the next call.
Thread* contextOf(Continuation& continuation);
// The platform threads' and the continuations'. The caller is within withThreadsPaused.
void forEachContext(std::span<Thread* const> platformThreads, FunctionRef<void(Thread&)> visit);

}  // namespace thresher
