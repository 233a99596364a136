// Stack traces, as StackTraceElements and as text.
#pragma once

#include <span>
#include <string>

#include "vm/heap/Roots.h"
#include "vm/library/Backtrace.h"
#include "vm/library/Exceptions.h"
#include "vm/objects/Object.h"

namespace thresher {

using Trace = RootVector<TraceEntry>;

// From -XX:MaxJavaStackTraceDepth.
size_t traceLimit();

// The frames that are not hidden, innermost first. The thread is the caller, or paused.
Trace captureTrace(const Thread& thread, size_t limit);

Result<Array*> traceElements(Thread& thread, std::span<const TraceEntry> trace);

// Of a StackFrameInfo that a walk has filled.
Method& methodOfFrameInfo(Object& info);

// -1 if it is unknown, and -2 in a native method.
int32_t lineOf(TraceEntry frame);

// "java.lang.Thread.run(java.base@17/Thread.java:833)"
std::string describeFrame(TraceEntry frame);

}  // namespace thresher
