// Handshakes with a single thread. The requester sets a flag and then raises the thread's stack limit; the thread
// lowers the limit and then reads the flags. So no request is missed.
#include <condition_variable>
#include <mutex>

#include "vm/objects/Library.h"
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

void Thread::answerPoll() {
  stackLimit = carrier->stackLimit;
  releaseZeroPages(*this);
  pollSafepoint();
  while (carrier->suspended) {
    whileBlocked([&] {
      std::unique_lock lock(resumeMutex);
      resumed.wait(lock, [&] { return !carrier->suspended; });
    });
  }
  awaitZeroPagesGone();
  if (wipingPolls != 0) wipingPolls--;
  if (wipingPolls != 0 || hasExceptionWaiting()) stackLimit = pollRequested;
}

bool Thread::hasExceptionWaiting() const { return sentException != nullptr || hasMappedFault; }

Result<void> Thread::stackLimitReached(const Method* callee) {
  if (isPollRequested()) {
    answerPoll();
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

void setSuspended(Thread& thread, Object& target, bool suspended) {
  const auto change = [&](std::span<Thread* const> /*threads*/) {
    Thread* subject = contextOf(target);
    if (subject == nullptr) return;
    if (!suspended) return resume(*subject->carrier);
    subject->carrier->suspended = true;
    subject->stackLimit = pollRequested;
  };
  // A suspended thread has stopped by the time this returns.
  suspended ? withThreadsPaused(change) : withThreads(change);
  thread.poll();
}

}  // namespace thresher
