// Suspending and resuming threads.
#include "runtime/jvmti/Functions.h"
#include "vm/threads/ContinuationTable.h"
#include "vm/threads/Threads.h"
#include "vm/threads/VirtualThreads.h"

namespace thresher::jvmti {
namespace {

// Why it cannot be suspended, or resumed.
jvmtiError obstacleTo(bool suspends, Object* thread) {
  if (thread == nullptr) return JVMTI_ERROR_INVALID_THREAD;
  if (!isAlive(*thread)) return JVMTI_ERROR_THREAD_NOT_ALIVE;
  if (isSuspended(*thread) != suspends) return JVMTI_ERROR_NONE;
  return suspends ? JVMTI_ERROR_THREAD_SUSPENDED : JVMTI_ERROR_THREAD_NOT_SUSPENDED;
}

jvmtiError change(Thread& caller, bool suspends, std::span<Object* const> threads) {
  if (suspends) suspendThreads(caller, threads);
  for (Object* thread : suspends ? std::span<Object* const>() : threads) setSuspended(caller, *thread, false);
  return JVMTI_ERROR_NONE;
}

template <bool suspends>
jvmtiError changeOne(Call& call, JavaThread target) {
  NEEDS(can_suspend);
  const jvmtiError error = obstacleTo(suspends, &target.object);
  return error != JVMTI_ERROR_NONE ? error : change(call.thread, suspends, std::array{&target.object});
}

template <bool suspends>
jvmtiError changeList(Call& call, jint count, const jthread& first, jvmtiError& firstResult) {
  NEEDS(can_suspend);
  if (count < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  RootVector<Object*> threads;
  for (jint i = 0; i < count; i++) {
    Object* thread = instanceAt(call.thread, (&first)[i], *library::Thread_class);
    (&firstResult)[i] = obstacleTo(suspends, thread);
    if ((&firstResult)[i] == JVMTI_ERROR_NONE) threads.push_back(thread);
  }
  return change(call.thread, suspends, threads);
}

RootVector<Object*> liveVirtualThreads() {
  RootVector<Object*> threads;
  withThreadsPaused([&](auto /*threads*/) {
    continuations::forEach([&](const Continuation& each) {
      if (each.virtualThread != nullptr && isAlive(*each.virtualThread)) threads.push_back(each.virtualThread);
    });
  });
  return threads;
}

template <bool suspends>
jvmtiError changeVirtual(Call& call, jint exceptCount, const jthread* except) {
  NEEDS(can_suspend);
  if (!call.env.supportsVirtualThreads()) return JVMTI_ERROR_MUST_POSSESS_CAPABILITY;
  if (exceptCount < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  if (exceptCount > 0 && except == nullptr) return JVMTI_ERROR_NULL_POINTER;
  // One that has yet to run would be suspended as it starts.
  for (jthread spared : std::span(except, exceptCount)) {
    Object* thread = instanceAt(call.thread, spared, *library::Thread_class);
    if (thread != nullptr && isVirtualThread(*thread) && !isSuspended(*thread))
      setSuspended(call.thread, *thread, false);
  }
  suspendsNewVirtualThreads = suspends;
  RootVector<Object*> threads = liveVirtualThreads();
  for (jthread spared : std::span(except, exceptCount)) std::erase(threads, decodeHandle(call.thread, spared));
  return change(call.thread, suspends, threads);
}

}  // namespace

void addSuspensionFunctions(jvmtiInterface_1& table) {
  constexpr size_t suspendAllVirtualThreads = 118;
  bind<changeOne<true>>(table.SuspendThread);
  bind<changeOne<false>>(table.ResumeThread);
  bind<changeList<true>>(table.SuspendThreadList);
  bind<changeList<false>>(table.ResumeThreadList);
  bindAt<changeVirtual<true>, jint, const jthread*>(table, suspendAllVirtualThreads);
  bindAt<changeVirtual<false>, jint, const jthread*>(table, suspendAllVirtualThreads + 1);
}

}  // namespace thresher::jvmti
