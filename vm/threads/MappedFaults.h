// A mapped file that has been truncated, or whose disk is full, faults when Java touches it. Portable code cannot skip
// the faulting instruction, so a page of zeros is mapped in its place while the access finishes. At the thread's next
// poll the file's page comes back, and its next stack test raises InternalError. HotSpot's error is asynchronous too.
#pragma once

namespace thresher {

class Thread;

// For the handler of SIGBUS. False if the fault is not one to survive.
bool absorbMappedFault(Thread& thread, void* address);
// At a poll, and before the thread blocks.
void releaseZeroPages(Thread& thread);
// Before a thread goes on from a poll.
void awaitZeroPagesGone();

}  // namespace thresher
