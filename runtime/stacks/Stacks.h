// All that reads a thread's Java frames for the library: stack traces, StackWalker, callers, access-control contexts,
// held monitors and the messages of NullPointerException.
//
// Each goes through walkFrames, which shows inlined frames as if they were real. Another thread's frames may be read
// only while the world is stopped.
#pragma once

namespace thresher {

void addCallerBuiltins();
void addTraceBuiltins();
void addStackWalkerBuiltins();

}  // namespace thresher
