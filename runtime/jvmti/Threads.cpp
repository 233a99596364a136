// Threads and their groups.
#include "vm/threads/Threads.h"

#include "runtime/bridge/Deferred.h"
#include "runtime/jvmti/Events.h"
#include "vm/objects/StringContents.h"
#include "vm/support/Settings.h"
#include "vm/threads/Waiting.h"

namespace thresher::jvmti {
namespace {

// JVMTI_ERROR_UNSUPPORTED_OPERATION, which jvmti.h may lack.
constexpr auto unsupportedOperation = static_cast<jvmtiError>(73);

struct AgentThreadStart {
  jvmtiEnv* env;
  jvmtiStartFunction function;
  const void* argument;
};

auto& startingThreads = *new std::map<Object*, AgentThreadStart>;  // under stateLock

AgentThreadStart takeStart(Object& object) {
  const std::scoped_lock guard(stateLock);
  return startingThreads.extract(&object).mapped();
}

void runAgentThread(Thread& thread) {
  const AgentThreadStart start = takeStart(*thread.object);
  const CallbackScope scope(thread);
  thread.callNative([&] { start.function(start.env, envOf(thread), const_cast<void*>(start.argument)); });
}

jvmtiError startAgentThread(Call& call, JavaThread target, jvmtiStartFunction function, const void* argument,
                            jint priority) {
  if (function == nullptr) return JVMTI_ERROR_NULL_POINTER;
  if (priority < JVMTI_THREAD_MIN_PRIORITY || priority > JVMTI_THREAD_MAX_PRIORITY) return JVMTI_ERROR_INVALID_PRIORITY;
  if (isVirtualThread(target.object) || stateOf(target.object) != 0) return JVMTI_ERROR_INVALID_THREAD;
  library::Thread_priority.set(target.object, priority);
  library::Thread_daemon.set(target.object, true);
  std::unique_lock guard(stateLock);
  startingThreads[&target.object] = {&call.env, function, argument};
  guard.unlock();
  if (startThread(call.thread, target.object, runAgentThread, true).ok()) return JVMTI_ERROR_NONE;
  takeStart(target.object);
  return call.errorOfException();
}

char* newTextOf(Object* string) { return string == nullptr ? nullptr : newText(toUtf8(*string)); }

jvmtiError getState(Call& /*call*/, JavaThread target, jint& out) { return give(out, stateOf(target.object)); }
jvmtiError getCurrentThread(Call& call, jthread& out) { return give(out, call.local(call.thread.object)); }
jvmtiError getAllThreads(Call& call, jint& count, jthread*& out) {
  return giveReferences(call, count, out, listedThreads());
}

jvmtiError getThreadInfo(Call& call, JavaThread target, jvmtiThreadInfo& out) {
  Object& object = target.object;
  Object* name = library::Thread_name.get(object);
  const bool hasEnded = (stateOf(object) & JVMTI_THREAD_STATE_TERMINATED) != 0;
  const bool isVirtual = isVirtualThread(object);
  Object* group =
      isVirtual ? OR_FAIL(deferred::Thread_virtualGroup.call<Object*>(call.thread)) : library::Thread_group.get(object);
  return give(out,
              jvmtiThreadInfo{name == nullptr ? newText("") : newTextOf(name),
                              isVirtual ? JVMTI_THREAD_NORM_PRIORITY : library::Thread_priority.get(object),
                              isVirtual || library::Thread_daemon.get(object), call.local(hasEnded ? nullptr : group),
                              call.local(library::Thread_contextClassLoader.get(object))});
}

jvmtiError stop(Call& call, JavaThread target, Object& exception) {
  NEEDS(can_signal_thread);
  if (!exception.type().isSubtypeOf(*library::Throwable_class)) return JVMTI_ERROR_INVALID_OBJECT;
  if (!isAlive(target.object)) return JVMTI_ERROR_THREAD_NOT_ALIVE;
  if (&target.object != call.thread.object)
    return stopThread(call.thread, target.object, exception).ok() ? JVMTI_ERROR_NONE : call.errorOfException();
  call.thread.sentException = &exception;
  return give(call.thread.stackLimit, pollRequested);
}

jvmtiError interrupt(Call& call, JavaThread target) {
  NEEDS(can_signal_thread);
  if (!isAlive(target.object)) return JVMTI_ERROR_THREAD_NOT_ALIVE;
  if (isVirtualThread(target.object))
    return deferred::VirtualThread_interrupt.call(call.thread, &target.object).ok() ? JVMTI_ERROR_NONE
                                                                                    : call.errorOfException();
  library::Thread_interrupted.atomic(target.object).store(true);
  wakeInterrupted(target.object);
  return JVMTI_ERROR_NONE;
}

jvmtiError getThreadStorage(Call& call, JavaThread target, void*& out) {
  return withAlive(call, target, [&](Thread& thread) {
    const std::scoped_lock guard(stateLock);
    return give(out, const_cast<void*>(ThreadState::of(thread).byEnvironment[&call.env].storage));
  });
}

jvmtiError setThreadStorage(Call& call, JavaThread target, const void* data) {
  return withAlive(call, target, [&](Thread& thread) {
    const std::scoped_lock guard(stateLock);
    return give(ThreadState::of(thread).byEnvironment[&call.env].storage, data);
  });
}

jvmtiError getCpuTime(Call& call, JavaThread target, jlong& out) {
  NEEDS(can_get_thread_cpu_time);
  if (isVirtualThread(target.object)) return unsupportedOperation;
  return withAlive(call, target, [&](const Thread& thread) { return give(out, cpuNanosOf(*thread.carrier)); });
}

jvmtiError getOwnCpuTime(Call& call, jlong& out) {
  NEEDS(can_get_current_thread_cpu_time);
  if (isVirtualThread(*call.thread.object)) return unsupportedOperation;
  return give(out, cpuNanosOf(*call.thread.carrier));
}

jvmtiError getTopGroups(Call& call, jint& count, jthreadGroup*& out) {
  Object* top = nullptr;
  for (Object* thread : listedThreads()) {
    for (Object* group = library::Thread_group.get(*thread); group != nullptr;
         group = library::ThreadGroup_parent.get(*group))
      top = group;
  }
  return giveReferences(call, count, out, std::span(&top, top == nullptr ? 0 : 1));
}

jvmtiError getGroupInfo(Call& call, jthreadGroup handle, jvmtiThreadGroupInfo& out) {
  Object* group = instanceAt(call.thread, handle, *library::ThreadGroup_class);
  if (group == nullptr) return JVMTI_ERROR_INVALID_THREAD_GROUP;
  return give(
      out, jvmtiThreadGroupInfo{call.local(library::ThreadGroup_parent.get(*group)),
                                newTextOf(library::ThreadGroup_name.get(*group)),
                                library::ThreadGroup_maxPriority.get(*group), library::ThreadGroup_daemon.get(*group)});
}

jvmtiError getGroupChildren(Call& call, jthreadGroup handle, jint& threadCount, jthread*& threadsOut, jint& groupCount,
                            jthreadGroup*& groupsOut) {
  Object* group = instanceAt(call.thread, handle, *library::ThreadGroup_class);
  if (group == nullptr) return JVMTI_ERROR_INVALID_THREAD_GROUP;
  Array* listed = OR_FAIL(settings.release < 21 ? deferred::ThreadGroup_groups.get<Array*>(call.thread, *group)
                                                : deferred::ThreadGroup_subgroups.call<Array*>(call.thread, group));
  RootVector<Object*> groups;
  for (int32_t i = 0; listed != nullptr && i < listed->length(); i++) {
    if (Object* each = listed->references()[i]) groups.push_back(each);
  }
  RootVector<Object*> threads = listedThreads();
  std::erase_if(threads, [&](Object* thread) { return library::Thread_group.get(*thread) != group; });
  giveReferences(call, threadCount, threadsOut, threads);
  return giveReferences(call, groupCount, groupsOut, groups);
}

}  // namespace

jvmtiError withAlive(Call& call, JavaThread target, FunctionRef<jvmtiError(Thread&)> action) {
  if (&target.object == call.thread.object) return action(call.thread);
  jvmtiError error = JVMTI_ERROR_THREAD_NOT_ALIVE;
  withThreads([&](auto /*threads*/) {
    if (Thread* thread = contextOf(target.object)) error = action(*thread);
  });
  return error;
}

jvmtiError withPaused(Call& call, JavaThread target, FunctionRef<jvmtiError(Thread&)> action) {
  return withAlive(call, target, [&](Thread& thread) {
    if (&thread == &call.thread) return action(thread);
    jvmtiError error{};
    // Asked for again, since a collection may have summarized a parked stack meanwhile.
    stopTheWorld([&] { error = action(*contextOf(target.object)); }, "Agent");
    return error;
  });
}

RootVector<Object*> listedThreads() {
  RootVector<Object*> objects;
  withThreads([&](std::span<Thread* const> threads) {
    for (const Thread* each : threads) {
      const Carrier& carrier = *each->carrier;
      const bool isWanted = isListed(carrier.kind) || carrier.body == runAgentThread;
      // One that is attaching has no name until its constructor has run.
      if (isWanted && each->object != nullptr && platformContextOf(*each->object) != nullptr &&
          library::Thread_name.get(*each->object) != nullptr)
        objects.push_back(each->object);
    }
  });
  return objects;
}

jint stateOf(Object& thread) {
  auto state = static_cast<jint>(statusOf(thread));
  if (!isAlive(thread)) return state;
  if (isSuspended(thread)) state |= JVMTI_THREAD_STATE_SUSPENDED;
  if (library::Thread_interrupted.atomic(thread).load()) state |= JVMTI_THREAD_STATE_INTERRUPTED;
  const Thread* running = runningContextOf(thread);
  return running != nullptr && running->mutator.isInNative() ? state | JVMTI_THREAD_STATE_IN_NATIVE : state;
}

void addThreadFunctions(jvmtiInterface_1& table) {
  bind<getState>(table.GetThreadState);
  bind<getCurrentThread>(table.GetCurrentThread);
  bind<getAllThreads>(table.GetAllThreads);
  bind<getThreadInfo>(table.GetThreadInfo);
  bind<stop>(table.StopThread);
  bind<interrupt>(table.InterruptThread);
  bind<startAgentThread>(table.RunAgentThread);
  bind<getThreadStorage>(table.GetThreadLocalStorage);
  bind<setThreadStorage>(table.SetThreadLocalStorage);
  bind<getCpuTime>(table.GetThreadCpuTime);
  bind<getOwnCpuTime>(table.GetCurrentThreadCpuTime);
  bind<getTopGroups>(table.GetTopThreadGroups);
  bind<getGroupInfo>(table.GetThreadGroupInfo);
  bind<getGroupChildren>(table.GetThreadGroupChildren);
}

}  // namespace thresher::jvmti
