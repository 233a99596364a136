// Shark, the compiler, as the rest of the VM sees it. This folder decides what to compile and when, and runs each
// compilation on a background thread:
//
//   hot method -> cache look-up -> frontend -> passes -> backend (or a server) -> cache entry -> installed code
//
// An entry point is Idle, Queued or Refused. Only the thread that made it Queued, or the one that took its task, may
// install code there. Java threads never call LLVM.
#pragma once

#include <cstdint>
#include <string>

namespace thresher::shark {

// Before the library boots: opens the code cache, and has the classes that this program loaded last time read ahead.
void openCaches();

// Fills in the compiler's part of `engines`, unless the settings say -Xint. Called when the library has booted.
// Threads start, and LLVM is opened, only when they are first needed.
void install();

// Waits for the compiler threads to leave LLVM, for good. Called before the process exits, which destroys LLVM's
// globals. Then writes the cache.
void shutDown();

// For management and crash reports.
uint64_t compilationMillis();
uint64_t installedCodeCount();
std::string describeCompilations();

}  // namespace thresher::shark
