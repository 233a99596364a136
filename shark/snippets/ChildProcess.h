// LLVM ends the process over some input, such as an instruction that it cannot select. So what a program has written
// is first compiled in a forked copy of the VM.
#pragma once

#include <string>

#include "vm/support/FunctionRef.h"

namespace thresher::shark {

// Runs `attempt` in a child process, with limits on its time and memory. Gives what it returns, which is empty if all
// is well, or else how it died. No other thread may hold a lock that it needs. Throws std::system_error.
std::string tryInChild(FunctionRef<std::string()> attempt);

}  // namespace thresher::shark
