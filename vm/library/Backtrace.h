// The stack trace that a Throwable records.
#pragma once

#include <cstdint>

namespace thresher {

class Method;
class Object;
class Thread;

// Records the thread's stack in the throwable, without the frames of its constructors and fillInStackTrace.
// Leaves it without a trace if the heap is full.
void fillInStackTrace(Thread& thread, Object& throwable);

struct TraceEntry {
  Method* method;
  int32_t bci;
};
// `index` is less than the throwable's `depth`.
TraceEntry stackTraceEntry(Object& throwable, int32_t index);
// The same, of a throwable's `backtrace`.
TraceEntry backtraceEntry(Object& backtrace, int32_t index);
// Whether hidden frames stood above entry 0.
bool topFrameWasHidden(Object& throwable);

}  // namespace thresher
