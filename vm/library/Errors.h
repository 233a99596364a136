// Making exceptions. Thread::raise covers those that are only a class and a message.
#pragma once

#include <cstdint>

#include "vm/support/Result.h"

namespace thresher {

class Class;
class Method;
class Object;
class Thread;

enum class Error : uint8_t {
#define ERROR(name, internalName) name,
#include "vm/library/Errors.def"
#undef ERROR
};

// Loaded and initialised.
Result<Class*> errorClass(Thread& thread, Error error);
// Replaces the pending exception with a `wrapper`, whose constructor takes it.
Thrown wrapPending(Thread& thread, Error wrapper);

// Called at boot once Throwable is initialised: sets aside what raiseOutOfMemory needs.
Result<void> prepareErrors(Thread& thread);
// These two run no Java, and work with the heap or the stack full.
Thrown raiseOutOfMemory(Thread& thread, const char* message = "Java heap space");
Thrown raiseStackOverflow(Thread& thread);

// The failures of instructions, in HotSpot's words.
Thrown raiseIndexOutOfBounds(Thread& thread, int32_t index, int32_t length);
Thrown raiseClassCast(Thread& thread, Class& actual, Class& wanted);
Thrown raiseAbstractMethod(Thread& thread, Class& receiver, Method& resolved, Method* selected = nullptr);
Thrown raiseNotImplemented(Thread& thread, Class& receiver, Class& interface);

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
