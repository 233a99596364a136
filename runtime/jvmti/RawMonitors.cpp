// Raw monitors. They work before the VM does, and on threads that it does not know.
#include <condition_variable>
#include <list>
#include <thread>

#include "runtime/jvmti/Functions.h"
#include "vm/heap/Heap.h"
#include "vm/threads/Threads.h"
#include "vm/threads/Waiting.h"

namespace thresher::jvmti {
namespace {

// The callers are in the safe state.
class RawMonitor {
 public:
  [[nodiscard]] bool isValid() const { return magic_ == validMagic; }

  jvmtiError retire() {
    const std::scoped_lock guard(lock_);
    if (count_ != 0 && !isOwner()) return JVMTI_ERROR_NOT_MONITOR_OWNER;
    magic_ = 0;
    return JVMTI_ERROR_NONE;
  }

  // A thread that is suspended does not take it: whoever would resume that thread may want it.
  void enter(uint64_t times) {
    const Thread* thread = heap::isPausing() ? nullptr : Thread::current();
    std::unique_lock guard(lock_);
    while (!isOwner()) {
      freed_.wait(guard, [&] { return count_ == 0; });
      if (thread == nullptr || !thread->isSuspended()) break;
      freed_.notify_one();
      guard.unlock();
      awaitResumption(*thread);
      guard.lock();
    }
    owner_ = std::this_thread::get_id();
    count_ += times;
  }

  jvmtiError exit() {
    const std::scoped_lock guard(lock_);
    if (!isOwner()) return JVMTI_ERROR_NOT_MONITOR_OWNER;
    if (--count_ == 0) freed_.notify_one();
    return JVMTI_ERROR_NONE;
  }

  jvmtiError wait(jlong millis) {
    Thread* thread = Thread::current();
    thread_local Event unattached;
    Waiter waiter{thread != nullptr ? thread->carrier->wakeup : unattached};
    std::unique_lock guard(lock_);
    if (!isOwner()) return JVMTI_ERROR_NOT_MONITOR_OWNER;
    waiters_.push_back(&waiter);
    const uint64_t times = std::exchange(count_, 0);
    freed_.notify_one();
    guard.unlock();

    const Deadline deadline = millis <= 0 ? Deadline::never() : Deadline::afterMillis(millis);
    while (!waiter.isNotified && (thread == nullptr || !isInterrupted(*thread)) && waiter.wakeup.take(deadline))
      continue;
    guard.lock();
    waiters_.remove(&waiter);
    guard.unlock();
    enter(times);
    return !waiter.isNotified && thread != nullptr && takeInterrupt(*thread) ? JVMTI_ERROR_INTERRUPT : JVMTI_ERROR_NONE;
  }

  jvmtiError notify(bool all) {
    const std::scoped_lock guard(lock_);
    if (!isOwner()) return JVMTI_ERROR_NOT_MONITOR_OWNER;
    while (!waiters_.empty()) {
      waiters_.front()->isNotified = true;
      waiters_.front()->wakeup.give();
      waiters_.pop_front();
      if (!all) break;
    }
    return JVMTI_ERROR_NONE;
  }

 private:
  static constexpr uint32_t validMagic = 0x7261776D;

  struct Waiter {
    Event& wakeup;
    std::atomic<bool> isNotified{false};
  };

  [[nodiscard]] bool isOwner() const { return count_ != 0 && owner_ == std::this_thread::get_id(); }

  std::atomic<uint32_t> magic_{validMagic};
  std::mutex lock_;
  std::condition_variable freed_;
  std::thread::id owner_;
  uint64_t count_ = 0;
  std::list<Waiter*> waiters_;
};

jvmtiError createMonitor(Environment& /*env*/, std::string_view /*name*/, jrawMonitorID& out) {
  return give(out, reinterpret_cast<jrawMonitorID>(new RawMonitor));
}

jvmtiError destroyMonitor(Environment& /*env*/, RawMonitor& monitor) {
  const jvmtiError error = monitor.isValid() ? monitor.retire() : JVMTI_ERROR_INVALID_MONITOR;
  if (error == JVMTI_ERROR_NONE) delete &monitor;
  return error;
}

jvmtiError enterRawMonitor(Environment& /*env*/, RawMonitor& monitor) {
  if (!monitor.isValid()) return JVMTI_ERROR_INVALID_MONITOR;
  monitor.enter(1);
  return JVMTI_ERROR_NONE;
}

jvmtiError exitRawMonitor(Environment& /*env*/, RawMonitor& monitor) {
  return monitor.isValid() ? monitor.exit() : JVMTI_ERROR_INVALID_MONITOR;
}

jvmtiError waitOnMonitor(Environment& /*env*/, RawMonitor& monitor, jlong millis) {
  return monitor.isValid() ? monitor.wait(millis) : JVMTI_ERROR_INVALID_MONITOR;
}

template <bool all>
jvmtiError notifyMonitor(Environment& /*env*/, RawMonitor& monitor) {
  return monitor.isValid() ? monitor.notify(all) : JVMTI_ERROR_INVALID_MONITOR;
}

}  // namespace

void addRawMonitorFunctions(jvmtiInterface_1& table) {
  bind<createMonitor>(table.CreateRawMonitor);
  bind<destroyMonitor>(table.DestroyRawMonitor);
  bind<enterRawMonitor>(table.RawMonitorEnter);
  bind<exitRawMonitor>(table.RawMonitorExit);
  bind<waitOnMonitor>(table.RawMonitorWait);
  bind<notifyMonitor<false>>(table.RawMonitorNotify);
  bind<notifyMonitor<true>>(table.RawMonitorNotifyAll);
}

}  // namespace thresher::jvmti
