// The memory under continuations. Frames hold addresses in their own stack and of their context, so a continuation
// keeps one slot of address space from its first run to its end.
//
// A slot that has been touched costs a few pages and a page table, however shallow its stack. So only the slots that
// were last given out stay resident, up to a budget. The others are frozen: the bytes in use are copied out, and the
// pages given back. They return to the same addresses when the continuation is next wanted.
//
// The lock of all this is never held across a poll, so the callers are running, or have stopped the world.
#pragma once

#include "vm/threads/Carrier.h"
#include "vm/threads/Continuation.h"

namespace thresher::continuations {

// Sees that there will be a slot for one more continuation. False if address space or memory has run out.
bool promiseStack();
// Gives a new continuation its slot. The context has no resume point if no continuation has run there.
void takeStack(Carrier& carrier, Continuation& continuation);
// Of one that is done.
void returnStack(Carrier& carrier, Continuation& continuation);
// Of one that has died, in any state.
void discardStack(Continuation& continuation);

// If it is frozen, it is then parked.
void thaw(Continuation& continuation);
// For one that has just yielded.
void measureStack(Continuation& continuation);
// Starts to fetch what a parked one will need to run.
void prefetchStack(const Continuation& continuation);
// Whether too much is resident.
bool isOverBudget();
// Freezes until that is no longer so. The caller is within withThreads, so that no tool is using a context.
void trimStacks();
// Gives back the pages of the free slots that have not been needed since the last call.
void releaseIdleStacks();

// Of the context of a parked continuation.
void addCandidates(heap::Candidates& candidates, const Thread& context);
// Null if none has that Thread::thinLock.
Continuation* continuationWithLock(uint32_t thinLock);

}  // namespace thresher::continuations
