#include "vm/threads/Monitor.h"

#include "vm/heap/Heap.h"
#include "vm/objects/Observer.h"
#include "vm/support/Settings.h"
#include "vm/support/SpinWait.h"
#include "vm/threads/Threads.h"
#include "vm/threads/Waiting.h"

namespace thresher {
namespace {

constexpr unsigned longestBackoff = 64;

}  // namespace

bool spinUntil(FunctionRef<bool()> attempt) {
  if (settings.processorCount == 1) return attempt();
  for (unsigned backoff = 1; backoff <= longestBackoff; backoff *= 2) {
    if (attempt()) return true;
    for (unsigned i = 0; i < backoff; i++) spinWait();
  }
  return attempt();
}

void Monitor::Queue::append(Node& node) {
  node.previous = last;
  node.next = nullptr;
  if (last == nullptr)
    first = &node;
  else
    last->next = &node;
  last = &node;
}

void Monitor::Queue::remove(Node& node) {
  if (node.previous == nullptr)
    first = node.next;
  else
    node.previous->next = node.next;
  (node.next == nullptr ? last : node.next->previous) = node.previous;
}

// Shows the thread as held up by `object` while `wait` runs, which ends with the lock held.
void Monitor::blockOn(Thread& thread, Object& object, ThreadStatus status, bool unmounts,
                      FunctionRef<void(Node&)> wait) {
  // The stack of a thread that unmounts may be frozen.
  const std::unique_ptr<Node> offStack(unmounts ? new Node{thread} : nullptr);
  Node onStack{thread};
  Node& node = unmounts ? *offStack : onStack;
  const auto acquire = [&] {
    wait(node);
    // A thread that is suspended does not take a lock: whoever would resume it may want that.
    while (thread.isSuspended()) {
      const uint64_t reentries = std::exchange(reentries_, 0);
      release();
      whileBlocked([&] { awaitResumption(thread); });
      node.place = Place::Outside;
      compete(node);
      reentries_ = reentries;
    }
    setStatus(thread, ThreadStatus::Runnable);
    thread.monitor = nullptr;
  };
  blocked_++;
  thread.monitor = &object;
  setStatus(thread, unmounts ? ThreadStatus::Runnable : status);
  if (unmounts) {
    node.unmounted.emplace(thread);
    acquire();
    const std::scoped_lock lock(queueMutex_);  // whoever woke it has then finished with the node
  } else {
    blockThread(thread, acquire);
  }
  blocked_--;
  heap::keepAlive(&object);
}

bool Monitor::tryAcquire(const Thread& thread) {
  uint32_t none = 0;
  return owner_.load() == 0 && owner_.compare_exchange_strong(none, thread.thinLock);
}

// An entering thread queues itself and then tries the lock; this frees the lock and then looks at the queue. So at
// least one sees the other.
void Monitor::release() {
  owner_ = 0;
  for (Entrants& entrants : entrants_) {
    if (entrants.first != nullptr && !entrants.hasSuccessor) wakeSuccessor(entrants);
  }
}

void Monitor::wakeSuccessor(Entrants& entrants) {
  std::unique_lock lock(queueMutex_);
  Node* successor = entrants.first;
  if (successor == nullptr || entrants.hasSuccessor) return;
  UnmountedWaiter* unmounted = successor->unmounted ? &*successor->unmounted : nullptr;
  Event* wakeup = unmounted != nullptr ? nullptr : &successor->thread.carrier->wakeup;
  entrants.remove(*successor);
  entrants.hasSuccessor = true;
  successor->place = Place::Successor;
  if (unmounted != nullptr) return unmounted->unblock();
  lock.unlock();
  wakeup->give();
}

// Returns with the lock held. The node is anywhere but among the waiters.
void Monitor::compete(Node& node) {
  Entrants& entrants = entrantsFor(node);
  for (;;) {
    while (node.place == Place::Entering)
      node.unmounted ? node.unmounted->block() : void(node.thread.carrier->wakeup.take());
    if (spinUntil([&] { return tryAcquire(node.thread); })) {
      if (node.place == Place::Successor) entrants.hasSuccessor = false;
      return;
    }
    // Under the lock, so that the node cannot be made the successor before it is known to stay queued.
    const std::scoped_lock lock(queueMutex_);
    entrants.append(node);
    if (node.place.exchange(Place::Entering) == Place::Successor) entrants.hasSuccessor = false;
    if (tryAcquire(node.thread)) return entrants.remove(node);
  }
}

// An observer may run Java, and the monitor must not be deflated meanwhile.
void Monitor::reportContention(Thread& thread, Object& object) {
  blocked_++;
  thread.monitor = &object;
  setStatus(thread, ThreadStatus::Blocked);
  notifyObservers(&Observer::monitorContended, thread, object);
  blocked_--;
}

void Monitor::enter(Thread& thread, Object& object, bool mayUnmount) {
  if (owner() == thread.thinLock) {
    reentries_++;
  } else if (!tryAcquire(thread) && !spinUntil([&] { return tryAcquire(thread); })) {
    thread.carrier->blockedCount++;
    const int64_t start = startOfObservedWait();
    if (start != 0) reportContention(thread, object);
    const bool unmounts = mayUnmount && UnmountedWaiter::isPossible(thread);
    blockOn(thread, object, ThreadStatus::Blocked, unmounts, [&](Node& node) { compete(node); });
    if (mayUnmount && !unmounts) reportPinnedWait(thread, "Contended monitor enter");
    notifyObservers(&Observer::monitorEntered, thread, object, start);
  }
}

void Monitor::exit() {
  if (reentries_ == 0) return release();
  reentries_--;
}

bool Monitor::awaitNotification(Node& node, int64_t millis) {
  if (node.unmounted) {
    node.unmounted->wait();
  } else {
    const Deadline deadline = millis == 0 ? Deadline::never() : Deadline::afterMillis(millis);
    while (node.place == Place::Waiting && !isInterrupted(node.thread) && node.thread.carrier->wakeup.take(deadline)) {
    }
  }
  const std::scoped_lock lock(queueMutex_);
  if (node.place != Place::Waiting) return true;
  waiters_.remove(node);
  node.place = Place::Outside;
  if (!node.unmounted) setStatus(node.thread, ThreadStatus::Blocked);
  return false;
}

bool Monitor::wait(Thread& thread, Object& object, int64_t millis) {
  const bool unmounts = UnmountedWaiter::isPossible(thread);
  const uint64_t reentries = std::exchange(reentries_, 0);
  bool notified = false;
  thread.carrier->waitedCount++;
  blockOn(thread, object, millis != 0 ? ThreadStatus::WaitingTimed : ThreadStatus::Waiting, unmounts, [&](Node& node) {
    node.place = Place::Waiting;
    if (unmounts) node.unmounted->prepareToWait(millis);
    {
      const std::scoped_lock lock(queueMutex_);
      waiters_.append(node);
    }
    release();
    notified = awaitNotification(node, millis);
    compete(node);
  });
  reentries_ = reentries;
  if (!unmounts) reportPinnedWait(thread, "Object.wait");
  return notified;
}

void Monitor::notify(bool all) {
  if (waiters_.first == nullptr) return;
  const std::scoped_lock lock(queueMutex_);
  while (Node* node = waiters_.first) {
    waiters_.remove(*node);
    entrantsFor(*node).append(*node);
    node->place = Place::Entering;
    if (node->unmounted) {
      node->unmounted->noteNotified();
    } else {
      node->thread.carrier->blockedCount++;
      setStatus(node->thread, ThreadStatus::Blocked);
    }
    if (!all) break;
  }
}

}  // namespace thresher
