// The end of the VM. Its threads stop before the process's destructors run, its own or any library's.
#pragma once

namespace thresher {

// Saves the code cache, and stops every other thread that runs Java or compiles. Those in native code stop when they
// come back. Later calls do nothing.
void endVm();

// Has a call of `exit` from native code do that too.
void installExitHook();

}  // namespace thresher
