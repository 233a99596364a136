// The VM's start and end, and its signals. JNI_CreateJavaVM reads the options and calls `boot`, which starts the heap,
// installs Zero and the builtins, loads the first classes, runs the library's three phases of initialisation, and only
// then installs Shark.
#pragma once

#include "runtime/options/Options.h"
#include "vm/threads/Thread.h"

namespace thresher {

// Finds the JDK, and adds the VM's own system properties to the user's.
[[nodiscard]] Refusal describeEnvironment();

// Gives the main thread. If the library cannot start, says why and exits, as HotSpot does.
Thread& boot();
// Then, when native code can use the VM: tells the agents, and starts what the options ask for.
void startServices(Thread& thread);

// Makes the thread's java.lang.Thread. A null group is the main one; a null name is numbered.
Result<void> createThreadObject(Thread& thread, Object* group, const char* name, bool daemon);

}  // namespace thresher
