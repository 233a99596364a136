// The VM's way into LLVM: opening the back end, and taking turns in it.
#pragma once

#include <mutex>
#include <shared_mutex>
#include <string>

#include "shark/backend/Backend.h"

namespace thresher::shark {

// A new one, for this process's processor. Gives null, and sets `error`, if it cannot.
Backend* openPlugin(std::string& error);

// Whoever runs the plug-in holds one of these. A thread that forks must be alone, or the child could inherit a lock
// that is taken. Threads that come later wait behind it.
std::shared_lock<std::shared_mutex> shareLlvm();
std::unique_lock<std::shared_mutex> takeLlvm();

}  // namespace thresher::shark
