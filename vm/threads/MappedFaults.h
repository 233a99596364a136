// A mapped file that has been truncated, or whose disk is full, faults when Java touches it. Nothing here can step
// over a machine instruction, so a blank page stands in while the access finishes. At the thread's next stack test the
// file's page comes back, and InternalError is raised. HotSpot's is asynchronous too.
#pragma once

namespace thresher {

class Thread;

// For the handler of SIGBUS. False if the fault is not one to survive.
bool absorbMappedFault(Thread& thread, void* address);

// Whether the calling thread has a fault to answer for.
bool hasMappedFault();
// Clears that, and puts the files' pages back.
void settleMappedFaults();

}  // namespace thresher
