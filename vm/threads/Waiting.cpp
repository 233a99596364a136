#include "vm/threads/Waiting.h"

#include <sched.h>

#include "vm/objects/Library.h"
#include "vm/objects/Observer.h"
#include "vm/threads/MappedFaults.h"
#include "vm/threads/Threads.h"

namespace thresher {
namespace {

Result<void> sleep(Thread& thread, int64_t time, int64_t unitNanos) {
  if (time < 0) return thread.raise(Error::IllegalArgument, "timeout value is negative");
  if (time == 0) {
    sched_yield();
  } else if (!isInterrupted(thread)) {
    const int64_t start = startOfObservedWait();
    const Deadline deadline = unitNanos == 1 ? Deadline::afterNanos(time) : Deadline::afterMillis(time);
    thread.carrier->waitedCount++;
    setStatus(thread, ThreadStatus::Sleeping);
    blockThread(thread, [&] {
      while (!isInterrupted(thread) && thread.carrier->wakeup.take(deadline)) continue;
    });
    setStatus(thread, ThreadStatus::Runnable);
    notifyObservers(&Observer::sleepEnded, thread, start, std::min(time, INT64_MAX / unitNanos) * unitNanos);
  }
  if (takeInterrupt(thread)) return thread.raise(Error::Interrupted, "sleep interrupted");
  return {};
}

}  // namespace

void blockThread(Thread& thread, FunctionRef<void()> wait) {
  releaseZeroPages(thread);
  thread.carrier->isBlocked.store(true, std::memory_order_relaxed);
  whileBlocked(wait);
  thread.carrier->isBlocked.store(false, std::memory_order_relaxed);
  if (!thread.mutator.isSafe()) thread.poll();
}

// This and isInterrupted are safe during a collection: the object is a root, and the fields are not references.
void setStatus(Thread& thread, ThreadStatus status) {
  if (thread.platform->object == nullptr) return;
  if (Contention::isMeasured.load(std::memory_order_relaxed)) {
    thread.carrier->contention.charge(
        static_cast<ThreadStatus>(library::Thread_threadStatus.get(*thread.platform->object)));
  }
  library::Thread_threadStatus.atomic(*thread.platform->object)
      .store(static_cast<int32_t>(status), std::memory_order_release);
}

bool isInterrupted(Thread& thread) {
  return thread.platform->object != nullptr && library::Thread_interrupted.atomic(*thread.platform->object).load();
}

bool takeInterrupt(Thread& thread) {
  if (!isInterrupted(thread)) return false;
  library::Thread_interrupted.atomic(*thread.platform->object).store(false);
  return true;
}

void wakeInterrupted(Object& target) {
  if (Thread* thread = platformContextOf(target)) {
    thread->carrier->wakeup.give();
    thread->carrier->permit.give();
  }
}

Result<void> sleepFor(Thread& thread, int64_t millis) { return sleep(thread, millis, nanosPerMilli); }
Result<void> sleepForNanos(Thread& thread, int64_t nanos) { return sleep(thread, nanos, 1); }

void park(Thread& thread, bool isAbsolute, int64_t time) {
  Carrier& carrier = *thread.carrier;
  if (carrier.permit.tryTake() || isInterrupted(thread) || time < 0 || (isAbsolute && time == 0)) return;
  Deadline deadline = Deadline::never();
  if (time != 0) deadline = isAbsolute ? Deadline::atEpochMillis(time) : Deadline::afterNanos(time);
  carrier.waitedCount++;
  setStatus(thread, deadline.isSet ? ThreadStatus::ParkedTimed : ThreadStatus::Parked);
  const int64_t start = startOfObservedWait();
  blockThread(thread, [&] { carrier.permit.take(deadline); });
  setStatus(thread, ThreadStatus::Runnable);
  notifyObservers(&Observer::parkEnded, thread, start, isAbsolute, time);
}

void unpark(Object& target) {
  if (Thread* thread = platformContextOf(target)) thread->carrier->permit.give();
}

}  // namespace thresher
