// Crash reports, and the report of a failed boot.
#pragma once

#include "vm/threads/Thread.h"

namespace thresher {

// A fault or an abort then prints the signal, both stacks and what was being compiled. A program that embeds the VM
// keeps its own handlers.
void installCrashHandlers();

// Prints the pending exception without running Java, which may not work yet.
[[noreturn]] void exitAfterFailedBoot(Thread& thread);

}  // namespace thresher
