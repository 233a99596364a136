// Threads of the VM's own, whose work is meant to overlap that of the thread that starts them.
#pragma once

#include <functional>

namespace thresher {

// It starts on another processor than the caller's, if there is one. Left to itself, the kernel may have the two take
// turns for milliseconds. False if there is no thread to be had.
[[nodiscard]] bool startInBackground(const char* name, std::function<void()> work);

}  // namespace thresher
