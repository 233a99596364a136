// The VM's side of the class library: exceptions and their stack traces, Math's functions, and the VM's own Java
// threads.
//
// Constructing an exception loads and initialises its class and runs Java, so it needs every lower layer. Those layers
// raise exceptions too: Exceptions.cpp defines what vm/threads/Errors.h and Thread::raise declare for them.
#pragma once

#include "vm/support/Result.h"

namespace thresher {

class Thread;

// Called at boot once Throwable is initialised: sets aside what raiseOutOfMemory needs.
Result<void> prepareErrors(Thread& thread);

// Set at boot. It is told of each OutOfMemoryError from the heap before that is raised, and must not touch the heap.
inline void (*outOfMemoryHook)(const char* message) = nullptr;

}  // namespace thresher
