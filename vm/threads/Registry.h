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

}  // namespace thresher::registry
