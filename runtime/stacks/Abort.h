// Ending the process with the Java stack on record.
#pragma once

#include <cstdio>

#include "vm/threads/Thread.h"

namespace thresher {

// The top frames, as an exception's trace shows them.
void printJavaStack(FILE* out, const Thread& thread);

// Calls the host program's abort hook, and aborts with no crash report.
[[noreturn]] void abortQuietly();

// JNI's FatalError.
[[noreturn]] void abortInNativeMethod(Thread& thread, const char* message);

}  // namespace thresher
