// Handshakes with a single thread. The requester sets a flag and then raises the thread's stack limit; the thread
// lowers the limit and then reads the flags. So no request is missed.
#include <condition_variable>
#include <mutex>

#include <unistd.h>
#include "vm/objects/Library.h"
#include "vm/objects/Observer.h"
#include "vm/support/Clock.h"
#include "vm/threads/MappedFaults.h"
#include "vm/threads/StackReserve.h"
#include "vm/threads/Threads.h"
#include "vm/threads/Waiting.h"

namespace thresher {
namespace {

// Carrier::suspended turns false under this lock.
std::mutex resumeMutex;
auto& resumed = *new std::condition_variable;

void resume(Carrier& carrier) {
  const std::scoped_lock lock(resumeMutex);
  carrier.suspended = false;
  resumed.notify_all();
}

}  // namespace

void awaitResumption(Carrier& carrier) {
  std::unique_lock lock(resumeMutex);
  resumed.wait(lock, [&] { return !carrier.suspended; });
}

void Thread::answerPoll(bool maySuspend) {
  stackLimit = carrier->stackLimit;
  releaseZeroPages(*this);
  if (isSampleDue && isSampleDue.exchange(false)) notifyObservers(&Observer::sampleDue, *this);
  pollSafepoint();
  while (maySuspend && carrier->suspended) {
    const bool wasBlocked = carrier->isBlocked.exchange(true);
    whileBlocked([&] { awaitResumption(*carrier); });
    carrier->isBlocked = wasBlocked;
  }
  awaitZeroPagesGone();
  if (wipingPolls != 0) wipingPolls--;
  if (wipingPolls != 0 || hasExceptionWaiting() || carrier->suspended) stackLimit = pollRequested;
}

bool Thread::hasExceptionWaiting() const { return sentException != nullptr || hasMappedFault; }

Result<void> Thread::stackLimitReached(const Method* callee, bool maySuspend) {
  if (isPollRequested()) {
    answerPoll(maySuspend);
    if (Object* sent = sentException.exchange(nullptr)) return raise(*sent);
    if (hasMappedFault.exchange(false)) {
      return raise(Error::Internal, "a fault occurred in an unsafe memory access operation");
    }
  }
  const auto here = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  if (here >= carrier->stackLimit) return {};
  if (here + stackReserveBytes >= carrier->stackLimit && mayUseStackReserve(*this, callee)) return {};
  return raiseStackOverflow(*this);
}

void withThreadsPaused(FunctionRef<void(std::span<Thread* const>)> action) {
  withThreads([&](std::span<Thread* const> threads) { stopTheWorld([&] { action(threads); }); });
}

Result<void> stopThread(Thread& thread, Object& target, Object& throwable) {
  if (&target == thread.object) return thread.raise(throwable);
  withThreads([&](auto /*threads*/) {
    Thread* victim = contextOf(target);
    if (victim == nullptr) return library::Thread_stillborn.set(target, true);
    victim->sentException = &throwable;
    victim->stackLimit = pollRequested;
    // A wait ends as if interrupted, and the exception arrives in the constructor of InterruptedException.
    library::Thread_interrupted.atomic(target).store(true);
    wakeInterrupted(target);
  });
  return {};
}

void suspendThreads(Thread& thread, std::span<Object* const> targets) {
  withThreadsPaused([&](auto /*threads*/) {
    for (Object* target : targets) {
      Thread* subject = contextOf(*target);
      if (subject == nullptr) continue;
      subject->carrier->suspended = true;
      subject->stackLimit = pollRequested;
    }
  });
  // Each has now seen the request, but may be on its way to a poll. One that waits for a lock of the VM's is left to
  // it.
  constexpr int64_t patienceMillis = 1000;
  constexpr useconds_t napMicros = 20;
  const int64_t deadline = monotonicMillis() + patienceMillis;
  for (Object* target : targets) {
    const auto hasStopped = [&] {
      const Thread* subject = contextOf(*target);
      return subject == nullptr || subject == &thread || !subject->carrier->suspended || subject->carrier->isBlocked ||
             subject->mutator.isInNative();
    };
    while (!hasStopped() && monotonicMillis() < deadline) whileBlocked([] { usleep(napMicros); });
  }
  thread.poll();
}

void setSuspended(Thread& thread, Object& target, bool suspended) {
  if (suspended) return suspendThreads(thread, std::array{&target});
  withThreads([&](auto /*threads*/) {
    if (const Thread* subject = contextOf(target)) resume(*subject->carrier);
  });
}

}  // namespace thresher
