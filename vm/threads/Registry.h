// The list of live contexts, for Threads.cpp. Its lock is held through each handshake.
#pragma once

#include <cstdint>

#include "vm/threads/Carrier.h"
#include "vm/threads/Thread.h"

namespace thresher::registry {

// A context in the list, known to the collector, whose value stack suits a native one of `stackBytes`.
// Null if the system has no room for it.
Thread* createContext(ThreadKind kind, uint64_t stackBytes);
// Its mutator is not attached.
void destroyContext(Thread& thread);

// All that were ever made, in use or not. It takes no lock, so a signal handler may call it.
void forEachContext(FunctionRef<void(Thread&)> visit);
// The one with that Thread::thinLock, in use or not. Null for a virtual thread's, and for 0.
Thread* contextWithLock(uint32_t thinLock);

}  // namespace thresher::registry
