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
#include "vm/threads/VirtualThreads.h"
#include "vm/threads/Waiting.h"

namespace thresher {
namespace {

// A thread's `suspended` turns false under this lock.
std::mutex resumeMutex;
auto& resumed = *new std::condition_variable;

// Null if it is a platform thread that is not alive.
std::atomic<bool>* suspensionOf(Object& target) {
  if (isVirtualThread(target)) return &continuationOfThread(target).suspended;
  Thread* context = platformContextOf(target);
  return context != nullptr ? context->suspended : nullptr;
}

void setOwnSuspension(Object& target, bool isOn) {
  if (isVirtualThread(target)) continuationOfThread(target).hasOwnSuspension = true;
  if (std::atomic<bool>* suspended = suspensionOf(target)) *suspended = isOn;
}

}  // namespace

void awaitResumption(const Thread& thread) {
  std::unique_lock lock(resumeMutex);
  resumed.wait(lock, [&] { return !thread.isSuspended(); });
}

bool Thread::hasStackDownTo(uintptr_t address) {
  constexpr uintptr_t step = 16 << 10;
  if (address >= usualStackLimit) return true;
  const uintptr_t lower = address - step >= lowestStackLimit ? address - step : lowestStackLimit;
  uintptr_t before = std::exchange(usualStackLimit, lower);
  stackLimit.compare_exchange_strong(before, lower);  // unless a poll is requested
  return address >= lower;
}

bool Thread::extendValues(const Slot* end) {
  constexpr ptrdiff_t step = 2 << 10;
  if (topBeforeExtension != nullptr) return false;
  valueLimit += std::min(end - valueLimit + step, highestValueLimit - valueLimit);
  return end <= valueLimit;
}

void Thread::answerPoll(bool maySuspend) {
  stackLimit = usualStackLimit;
  releaseZeroPages(*this);
  if (isSampleDue && isSampleDue.exchange(false)) notifyObservers(&Observer::sampleDue, *this);
  pollSafepoint();
  while (maySuspend && isSuspended()) {
    const bool wasBlocked = carrier->isBlocked.exchange(true);
    whileBlocked([&] { awaitResumption(*this); });
    carrier->isBlocked = wasBlocked;
  }
  awaitZeroPagesGone();
  if (wipingPolls != 0) wipingPolls--;
  if (wipingPolls != 0 || hasExceptionWaiting() || isSuspended()) stackLimit = pollRequested;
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
  if (hasStackDownTo(here)) return {};
  if (here + stackReserveBytes >= lowestStackLimit && mayUseStackReserve(*this, callee)) return {};
  return raiseStackOverflow(*this);
}

void withThreadsPaused(FunctionRef<void(std::span<Thread* const>)> action) {
  withThreads([&](std::span<Thread* const> threads) { stopTheWorld([&] { action(threads); }); });
}

Result<void> stopThread(Thread& thread, Object& target, Object& throwable) {
  if (&target == thread.object) return thread.raise(throwable);
  withThreadsPaused([&](auto /*threads*/) {
    Thread* victim = contextOf(target);
    if (victim == nullptr && library::Thread_stillborn.exists()) library::Thread_stillborn.set(target, true);
    if (victim == nullptr) return;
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
      setOwnSuspension(*target, true);
      // A continuation looks at the flag as it is mounted.
      for (Thread* subject : {platformContextOf(*target), runningContextOf(*target)}) {
        if (subject != nullptr) subject->stackLimit = pollRequested;
      }
    }
  });
  // Each has now seen the request, but may be on its way to a poll. One that waits for a lock of the VM's is left to
  // it.
  constexpr int64_t patienceMillis = 1000;
  constexpr useconds_t napMicros = 20;
  const int64_t deadline = monotonicMillis() + patienceMillis;
  for (Object* target : targets) {
    const auto hasStopped = [&] {
      bool isStopped = true;
      withThreads([&](auto /*threads*/) {
        const Thread* subject = runningContextOf(*target);
        isStopped = subject == nullptr || subject == &thread || !isSuspended(*target) || subject->carrier->isBlocked ||
                    subject->mutator.isInNative();
      });
      return isStopped;
    };
    while (!hasStopped() && monotonicMillis() < deadline) whileBlocked([] { usleep(napMicros); });
  }
  thread.poll();
}

void setSuspended(Thread& thread, Object& target, bool suspended) {
  if (suspended) return suspendThreads(thread, std::array{&target});
  withThreads([&](auto /*threads*/) {
    const std::scoped_lock lock(resumeMutex);
    setOwnSuspension(target, false);
    resumed.notify_all();
  });
}

bool isSuspended(Object& target) {
  if (isVirtualThread(target) && !continuationOfThread(target).hasOwnSuspension) return suspendsNewVirtualThreads;
  const std::atomic<bool>* suspended = suspensionOf(target);
  return suspended != nullptr && *suspended;
}

}  // namespace thresher
