#include "vm/threads/Monitor.h"

#include "vm/heap/Heap.h"
#include "vm/objects/Observer.h"
#include "vm/support/Settings.h"
#include "vm/threads/Threads.h"
#include "vm/threads/Waiting.h"

namespace thresher {
namespace {

constexpr unsigned longestBackoff = 64;

void relax() {
#if __has_builtin(__builtin_ia32_pause)
  __builtin_ia32_pause();
#else
  std::atomic_thread_fence(std::memory_order_seq_cst);
#endif
}

}  // namespace

bool spinUntil(FunctionRef<bool()> attempt) {
  if (settings.processorCount == 1) return attempt();
  for (unsigned backoff = 1; backoff <= longestBackoff; backoff *= 2) {
    if (attempt()) return true;
    for (unsigned i = 0; i < backoff; i++) relax();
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

// Shows the thread as held up by `object` while `wait` runs.
void Monitor::blockOn(Thread& thread, Object& object, ThreadStatus status, FunctionRef<void()> wait) {
  blocked_++;
  thread.carrier->monitor = &object;
  setStatus(thread, status);
  blockThread(thread, [&] {
    wait();
    // A thread that is suspended does not take a lock: whoever would resume it may want that.
    while (thread.carrier->suspended) {
      const uint64_t reentries = std::exchange(reentries_, 0);
      release();
      awaitResumption(*thread.carrier);
      Node node{thread};
      compete(node);
      reentries_ = reentries;
    }
    setStatus(thread, ThreadStatus::Runnable);
    thread.carrier->monitor = nullptr;
  });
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
  if (entrants_.first == nullptr || hasSuccessor_) return;
  std::unique_lock lock(queueMutex_);
  Node* successor = entrants_.first;
  if (successor == nullptr || hasSuccessor_) return;
  Event& wakeup = successor->thread.carrier->wakeup;
  entrants_.remove(*successor);
  hasSuccessor_ = true;
  successor->place = Place::Successor;
  lock.unlock();
  wakeup.give();
}

// Returns with the lock held. The node is anywhere but among the waiters.
void Monitor::compete(Node& node) {
  for (;;) {
    while (node.place == Place::Entering) node.thread.carrier->wakeup.take();
    if (spinUntil([&] { return tryAcquire(node.thread); })) {
      if (node.place == Place::Successor) hasSuccessor_ = false;
      return;
    }
    // Under the lock, so that the node cannot be made the successor before it is known to stay queued.
    const std::scoped_lock lock(queueMutex_);
    entrants_.append(node);
    if (node.place.exchange(Place::Entering) == Place::Successor) hasSuccessor_ = false;
    if (tryAcquire(node.thread)) return entrants_.remove(node);
  }
}

// An observer may run Java, and the monitor must not be deflated meanwhile.
void Monitor::reportContention(Thread& thread, Object& object) {
  blocked_++;
  thread.carrier->monitor = &object;
  setStatus(thread, ThreadStatus::Blocked);
  notifyObservers(&Observer::monitorContended, thread, object);
  blocked_--;
}

void Monitor::enter(Thread& thread, Object& object) {
  if (owner() == thread.thinLock) {
    reentries_++;
  } else if (!tryAcquire(thread) && !spinUntil([&] { return tryAcquire(thread); })) {
    thread.carrier->blockedCount++;
    const int64_t start = startOfObservedWait();
    if (start != 0) reportContention(thread, object);
    Node node{thread};
    blockOn(thread, object, ThreadStatus::Blocked, [&] { compete(node); });
    notifyObservers(&Observer::monitorEntered, thread, object, start);
  }
}

void Monitor::exit() {
  if (reentries_ == 0) return release();
  reentries_--;
}

bool Monitor::awaitNotification(Node& node, const Deadline& deadline) {
  while (node.place == Place::Waiting && !isInterrupted(node.thread) && node.thread.carrier->wakeup.take(deadline)) {
  }
  const std::scoped_lock lock(queueMutex_);
  if (node.place != Place::Waiting) return true;
  waiters_.remove(node);
  node.place = Place::Outside;
  setStatus(node.thread, ThreadStatus::Blocked);
  return false;
}

bool Monitor::wait(Thread& thread, Object& object, const Deadline& deadline) {
  Node node{thread, Place::Waiting};
  const uint64_t reentries = std::exchange(reentries_, 0);
  bool notified = false;
  thread.carrier->waitedCount++;
  blockOn(thread, object, deadline.isSet ? ThreadStatus::WaitingTimed : ThreadStatus::Waiting, [&] {
    {
      const std::scoped_lock lock(queueMutex_);
      waiters_.append(node);
    }
    release();
    notified = awaitNotification(node, deadline);
    compete(node);
  });
  reentries_ = reentries;
  return notified;
}

void Monitor::notify(bool all) {
  if (waiters_.first == nullptr) return;
  const std::scoped_lock lock(queueMutex_);
  while (Node* node = waiters_.first) {
    waiters_.remove(*node);
    entrants_.append(*node);
    node->place = Place::Entering;
    node->thread.carrier->blockedCount++;
    setStatus(node->thread, ThreadStatus::Blocked);
    if (!all) break;
  }
}

}  // namespace thresher
