// Entries that some release's libjava imports, and so must exist, but that nothing calls.
#include "runtime/bridge/Bridge.h"
#include "vm/support/Fatal.h"

#define UNREACHED(name) \
  JVM_EXPORT void JVM_##name() { ::thresher::fatal("the library called JVM_" #name); }

// Their methods are builtins, which can tell apart the parameters that each release gives them.
UNREACHED(CallStackWalk)
UNREACHED(MoreStackWalk)
UNREACHED(ExpandStackFrameInfo)
UNREACHED(InitStackTraceElement)
UNREACHED(InitStackTraceElementArray)
UNREACHED(GetStackTrace)
UNREACHED(CreateThreadSnapshot)
UNREACHED(CurrentCarrierThread)
UNREACHED(SleepNanos)
UNREACHED(ScopedValueCache)
UNREACHED(SetScopedValueCache)
UNREACHED(FindScopedValueBindings)
UNREACHED(EnsureMaterializedForStackWalk_func)
UNREACHED(TakeVirtualThreadListToUnblock)
UNREACHED(RegisterContinuationMethods)
UNREACHED(SetCurrentThread)
UNREACHED(SetStackWalkContinuation)
UNREACHED(VirtualThreadStart)
UNREACHED(VirtualThreadEnd)
UNREACHED(VirtualThreadMount)
UNREACHED(VirtualThreadUnmount)
UNREACHED(VirtualThreadHideFrames)
UNREACHED(VirtualThreadDisableSuspend)
UNREACHED(VirtualThreadPinnedEvent)
