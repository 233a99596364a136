// What ends the VM when native code calls `exit`. The C library runs its handlers and destructors newest first.
#pragma once

#include <cstdlib>

namespace thresher {

// Set once the VM has booted. It may be called many times.
inline void (*exitHook)() = nullptr;

// Puts the hook ahead of the destructors that have been registered since the last call.
inline void renewExitHook() {
  if (exitHook != nullptr) std::atexit(exitHook);
}

}  // namespace thresher
