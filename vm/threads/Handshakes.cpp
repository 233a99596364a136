// Getting another thread's attention. The requester states its reason and then raises the thread's stack limit; the
// thread lowers the limit and then looks for reasons. So none is missed.
#include <linux/membarrier.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <condition_variable>
#include <mutex>

#include "vm/heap/Heap.h"
#include "vm/library/Library.h"
#include "vm/threads/MappedFaults.h"
#include "vm/threads/Threads.h"
#include "vm/threads/Waiting.h"

namespace thresher {
namespace {

constexpr unsigned yieldsBeforeSleeping = 100;
constexpr useconds_t napMicros = 100;

std::atomic<bool> pausing{false};
thread_local bool isRequester = false;

// For threads that stay at a poll: `pausing` and Carrier::suspended turn false under this lock.
std::mutex resumeMutex;
auto& resumed = *new std::condition_variable;

void release(std::atomic<bool>& reason) {
  const std::scoped_lock lock(resumeMutex);
  reason = false;
  resumed.notify_all();
}

// The fence that Thread::thaw leaves out, run on every thread.
void fenceAllThreads() {
  static const bool available = syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0) == 0;
  // Stopping the world has the same effect, at a price.
  if (!available || syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0) != 0) heap::collect();
}

void awaitFrozen(const Thread& thread) {
  for (unsigned tries = 0; thread.frozen.load() == 0; tries++) {
    tries < yieldsBeforeSleeping ? sched_yield() : usleep(napMicros);
  }
}

}  // namespace

void Thread::answerPoll() {
  const auto mustStay = [&] { return !isRequester && (pausing || carrier->suspended); };
  const uint32_t wasFrozen = frozen.load(std::memory_order_relaxed);
  stackLimit = carrier->stackLimit;
  while (mustStay()) {
    frozen = 1;
    {
      std::unique_lock lock(resumeMutex);
      resumed.wait(lock, [&] { return !mustStay(); });
    }
    frozen = wasFrozen;
    stackLimit = carrier->stackLimit;
  }
  if (sentException != nullptr || carrier->suspended || hasMappedFault()) stackLimit = pollRequested;
}

Result<void> Thread::stackLimitReached() {
  if (isPollRequested()) {
    answerPoll();
    if (Object* sent = sentException.exchange(nullptr)) return raise(*sent);
    if (hasMappedFault()) {
      settleMappedFaults();
      return raise(Error::Internal, "a fault occurred in an unsafe memory access operation");
    }
  }
  if (reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) < carrier->stackLimit) return raiseStackOverflow(*this);
  return {};
}

void withThreadsPaused(Thread* requester, FunctionRef<void(std::span<Thread* const>)> action) {
  withThreads(requester, [&](std::span<Thread* const> threads) {
    isRequester = true;
    pausing = true;
    for (Thread* thread : threads) thread->stackLimit = Thread::pollRequested;
    fenceAllThreads();
    for (const Thread* thread : threads) awaitFrozen(*thread);
    action(threads);
    release(pausing);
    isRequester = false;
  });
}

Result<void> stopThread(Thread& thread, Object& target, Object& throwable) {
  if (&target == thread.object) return thread.raise(throwable);
  withThreads(&thread, [&](auto /*threads*/) {
    Thread* victim = contextOf(target);
    if (victim == nullptr) return library::Thread_stillborn.set(target, true);
    victim->sentException = &throwable;
    victim->stackLimit = Thread::pollRequested;
    // A wait ends as if interrupted, and the exception arrives in the constructor of InterruptedException.
    library::Thread_interrupted.atomic(target).store(true);
    wakeInterrupted(target);
  });
  return {};
}

void setSuspended(Thread& thread, Object& target, bool suspended) {
  const auto change = [&](std::span<Thread* const> /*threads*/) {
    Thread* subject = contextOf(target);
    if (subject == nullptr) return;
    if (!suspended) return release(subject->carrier->suspended);
    subject->carrier->suspended = true;
    subject->stackLimit = Thread::pollRequested;
  };
  // A suspended thread has stopped by the time this returns.
  suspended ? withThreadsPaused(&thread, change) : withThreads(&thread, change);
  thread.poll();
}

}  // namespace thresher
