// Shark, the compiler, as the rest of the VM sees it.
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
std::string describeCompilations();

}  // namespace thresher::shark
