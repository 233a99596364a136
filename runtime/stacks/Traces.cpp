#include "runtime/stacks/Traces.h"

#include <unordered_map>

#include "runtime/bridge/Arrays.h"
#include "runtime/bridge/Bridge.h"
#include "runtime/bridge/Builtin.h"
#include "runtime/bridge/Deferred.h"
#include "runtime/options/Options.h"
#include "runtime/stacks/LockedMonitors.h"
#include "runtime/stacks/Stacks.h"
#include "vm/classfile/CodeAttributes.h"
#include "vm/library/Backtrace.h"
#include "vm/linking/Initialization.h"
#include "vm/threads/Threads.h"
#include "vm/threads/VirtualThreads.h"

namespace thresher {
namespace {

constexpr int32_t nativeMethodLine = -2;

}  // namespace

int32_t lineOf(TraceEntry frame) {
  const Method& method = *frame.method;
  const auto [file, info] = method.declaration();
  return method.is(acc::Native) ? nativeMethodLine : lineNumberAt(file, info, frame.bci);
}

namespace {

// Empty text leaves the field null.
Result<void> setText(Thread& thread, Object& element, library::KnownField<Object*> field, std::string_view text) {
  if (!text.empty()) field.set(element, TRY(internString(thread, text)));
  return {};
}

Result<void> fillElement(Thread& thread, Object& element, TraceEntry frame) {
  using namespace library;
  const Class& holder = *frame.method->holder;
  if (Class_name.get(*holder.mirror) == nullptr)
    TRY(setText(thread, *holder.mirror, Class_name, holder.externalName()));
  StackTraceElement_declaringClassObject.set(element, holder.mirror);
  StackTraceElement_declaringClass.set(element, Class_name.get(*holder.mirror));
  StackTraceElement_lineNumber.set(element, lineOf(frame));
  if (Object* loader = loaderObject(*holder.loader)) {
    StackTraceElement_classLoaderName.set(element, ClassLoader_name.get(*loader));
  }
  if (const Symbol* file = holder.file->sourceFile)
    TRY(setText(thread, element, StackTraceElement_fileName, file->text()));
  TRY(setText(thread, element, StackTraceElement_moduleName, holder.module->name));
  TRY(setText(thread, element, StackTraceElement_moduleVersion, holder.module->version));
  return setText(thread, element, StackTraceElement_methodName, frame.method->name->text());
}

Object* recordStack(Thread& thread, Object& throwable) {
  fillInStackTrace(thread, throwable);
  return &throwable;
}

Result<void> fillFromBacktrace(Thread& thread, Array& elements, Object* backtrace, int32_t depth) {
  if (elements.length() != depth) return thread.raise(Error::IndexOutOfBounds);
  int32_t index = 0;
  for (Object* element : elements.references()) {
    if (element == nullptr || backtrace == nullptr) return thread.raise(Error::NullPointer);
    TRY(fillElement(thread, *element, backtraceEntry(*backtrace, index++)));
  }
  return {};
}

Result<void> fillFromThrowable(Thread& thread, Array& elements, Object& throwable) {
  return fillFromBacktrace(thread, elements, library::Throwable_backtrace.get(throwable),
                           library::Throwable_depth.get(throwable));
}

Result<void> fillFromFrameInfo(Thread& thread, Object& element, Object& info) {
  return fillElement(thread, element, {&methodOfFrameInfo(info), library::StackFrameInfo_bci.get(info)});
}

struct ThreadTrace {
  Trace trace;
  ThreadStatus status;
  Object* monitor;
  Object* parkBlocker;
  Object* carrier;
  RootVector<LockedMonitor> locked;
};

// Nothing unless the thread is alive.
std::optional<ThreadTrace> traceOf(Object& target) {
  std::optional<ThreadTrace> seen;
  withThreadsPaused([&](std::span<Thread* const> /*threads*/) {
    if (!isAlive(target)) return;
    seen = {.status = statusOf(target),
            .parkBlocker = library::Thread_parkBlocker.get(target),
            .carrier = isVirtualThread(target) ? library::VirtualThread_carrierThread.get(target) : nullptr};
    const Thread* other = contextOf(target);
    if (other == nullptr) return;
    seen->trace = captureTrace(*other, traceLimit());
    seen->monitor = other->monitor;
    seen->locked = lockedMonitorsOf(*other, traceLimit());
  });
  return seen;
}

Result<Array*> traceOfThread(Thread& thread, Object& target) {
  const std::optional<ThreadTrace> seen = traceOf(target);
  return seen ? traceElements(thread, seen->trace) : nullptr;
}

Result<Object*> describeLock(Thread& thread, const LockedMonitor& locked) {
  Object* lock = TRY(deferred::ThreadLock_object.allocateHolder(thread));
  TRY(deferred::ThreadLock_object.set(thread, lock, locked.object));
  TRY(deferred::ThreadLock_depth.set(thread, lock, locked.depth));
  return lock;
}

Result<Object*> snapshotOfThread(Thread& thread, Object& target) {
  using namespace deferred;
  enum class Blocker : uint8_t { Parked, Entering, Waiting };
  const std::optional<ThreadTrace> seen = traceOf(target);
  if (!seen) return nullptr;
  Object* snapshot = TRY(Snapshot_name.allocateHolder(thread));
  Array* trace = TRY(traceElements(thread, seen->trace));
  TRY(StackTraceElement_finish.call(thread, trace));
  TRY(Snapshot_trace.set(thread, snapshot, trace));
  TRY(Snapshot_name.set(thread, snapshot, library::Thread_name.get(target)));
  TRY(Snapshot_carrier.set(thread, snapshot, seen->carrier));
  TRY(Snapshot_status.set(thread, snapshot, seen->status));
  Class& lockClass = *TRY(ThreadLock_object.find(thread))->holder;
  Array* locks =
      TRY(mapToArray(thread, lockClass, seen->locked, [&](const auto& x) { return describeLock(thread, x); }));
  TRY(Snapshot_locks.set(thread, snapshot, locks));
  if (seen->status == ThreadStatus::Runnable) return snapshot;
  Blocker kind = seen->status == ThreadStatus::Blocked ? Blocker::Entering : Blocker::Waiting;
  if (seen->status == ThreadStatus::Parked || seen->status == ThreadStatus::ParkedTimed) kind = Blocker::Parked;
  TRY(Snapshot_blockerKind.set(thread, snapshot, kind));
  TRY(Snapshot_blocker.set(thread, snapshot, kind == Blocker::Parked ? seen->parkBlocker : seen->monitor));
  return snapshot;
}

// A thread that is not alive has null for its trace.
Result<Array*> dumpThreads(Thread& thread, Array& objects) {
  std::unordered_map<Object*, std::optional<Trace>> traces;
  for (Object* object : objects.references()) traces[object];
  withThreadsPaused([&](std::span<Thread* const> threads) {
    for (Thread* other : threads) {
      if (traces.contains(other->object)) traces[other->object] = captureTrace(*other, traceLimit());
    }
  });
  Class& traceClass = *TRY(arrayClassOf(thread, *library::StackTraceElement_class));
  return mapToArray(thread, traceClass, objects.references(), [&](Object* object) -> Result<Array*> {
    const std::optional<Trace>& trace = traces[object];
    return trace ? traceElements(thread, *trace) : nullptr;
  });
}

}  // namespace

size_t traceLimit() { return settings.maxStackTraceDepth == 0 ? SIZE_MAX : settings.maxStackTraceDepth; }

Trace captureTrace(const Thread& thread, size_t limit) {
  Trace trace;
  walkFrames(thread.topFrame, [&](Method& method, int32_t bci) {
    if (trace.size() < limit && !method.isHidden()) trace.push_back({&method, bci});
    return trace.size() < limit;
  });
  return trace;
}

Result<Array*> traceElements(Thread& thread, std::span<const TraceEntry> trace) {
  Class& elementClass = *library::StackTraceElement_class;
  TRY(initializeClass(thread, elementClass));
  return mapToArray(thread, elementClass, trace, [&](TraceEntry frame) -> Result<Object*> {
    Object* element = TRY(allocateInstance(thread, elementClass));
    TRY(fillElement(thread, *element, frame));
    return element;
  });
}

std::string describeFrame(TraceEntry frame) {
  const Class& holder = *frame.method->holder;
  const Module& module = *holder.module;
  const int32_t line = lineOf(frame);
  std::string place = module.name;
  if (!module.version.empty()) place += "@" + module.version;
  if (module.isNamed()) place += '/';
  if (line == nativeMethodLine) {
    place += "Native Method";
  } else {
    place += holder.file->sourceFile == nullptr ? "Unknown Source" : holder.file->sourceFile->text();
    if (line >= 0) place += fmt::format(":{}", line);
  }
  return fmt::format("{}.{}({})", holder.externalName(), frame.method->name->text(), place);
}

void addTraceBuiltins() {
  builtin<recordStack>("java/lang/Throwable", "fillInStackTrace");
  constexpr std::string_view element = "java/lang/StackTraceElement";
  builtin<fillFromThrowable>(element, "initStackTraceElements",
                             "([Ljava/lang/StackTraceElement;Ljava/lang/Throwable;)V");
  builtin<fillFromBacktrace>(element, "initStackTraceElements", "([Ljava/lang/StackTraceElement;Ljava/lang/Object;I)V");
  builtin<fillFromFrameInfo>(element, "initStackTraceElement");
  builtin<traceOfThread>("java/lang/Thread", "getStackTrace0");
  builtin<snapshotOfThread>("jdk/internal/vm/ThreadSnapshot", "create");
}

JVM_EXPORT void JVM_FillInStackTrace(JNIEnv* env, jobject throwable) {
  const VmEntry inVm(env);
  fillInStackTrace(threadOf(env), *objectOf(env, throwable));
}

JVM_EXPORT jobject JVM_DumpThreads(JNIEnv* env, jclass /*unused*/, jobjectArray threads) {
  const VmEntry inVm(env);
  return local(env, dumpThreads(threadOf(env), *arrayOf(env, threads)));
}

}  // namespace thresher
