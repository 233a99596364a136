// An inflated lock. Entering and leaving it uncontended touch `owner_` alone. A thread that leaves wakes one waiting
// thread, the successor, which must still compete for the lock; until it has, no other is woken. `notify` moves a
// thread from the wait set to the entry queue without waking it. Monitors are reused but never freed.
//
// Virtual threads that have unmounted have an entry queue and a successor of their own. Otherwise one that cannot get a
// carrier would keep asleep the very threads that hold the carriers.
#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>

#include <array>
#include <optional>
#include "vm/safepoints/Event.h"
#include "vm/threads/Carrier.h"
#include "vm/threads/Thread.h"
#include "vm/threads/VirtualThreads.h"

namespace thresher {

// Calls `attempt` until it succeeds, for about as long as a short critical section takes.
bool spinUntil(FunctionRef<bool()> attempt);

class Monitor {
 public:
  // Before it is published. `owner` is a Thread::thinLock, or 0.
  void reset(uint32_t owner, uint64_t reentries) {
    owner_.store(owner, std::memory_order_relaxed);
    reentries_ = reentries;
  }
  [[nodiscard]] uint32_t owner() const { return owner_.load(std::memory_order_relaxed); }

  [[nodiscard]] uint64_t reentries() const { return reentries_; }
  // With the world stopped: whether no thread holds it, wants it or waits on it.
  [[nodiscard]] bool isIdle() const { return blocked_ == 0 && owner_ == 0; }

  void enter(Thread& thread, Object& object, bool mayUnmount);

  // These are the owner's.
  void exit();
  // Returns with the lock held again. False if the time limit, unless that is 0, or an interrupt came before a
  // notification.
  bool wait(Thread& thread, Object& object, int64_t millis);
  void notify(bool all);

 private:
  enum class Place : uint8_t { Outside, Waiting, Entering, Successor };

  struct Node {
    Thread& thread;  // not for others to read if it may unmount
    std::atomic<Place> place{Place::Outside};
    std::optional<UnmountedWaiter> unmounted;
    Node* previous = nullptr;
    Node* next = nullptr;
  };

  struct Queue {
    void append(Node& node);
    void remove(Node& node);

    std::atomic<Node*> first{nullptr};  // tested without the lock
    Node* last = nullptr;
  };

  struct Entrants : Queue {
    std::atomic<bool> hasSuccessor{false};
  };

  Entrants& entrantsFor(const Node& node) { return entrants_[node.unmounted ? 1 : 0]; }
  void blockOn(Thread& thread, Object& object, ThreadStatus status, bool unmounts, FunctionRef<void(Node&)> wait);
  void wakeSuccessor(Entrants& entrants);
  void reportContention(Thread& thread, Object& object);
  bool tryAcquire(const Thread& thread);
  void release();
  void compete(Node& node);
  bool awaitNotification(Node& node, int64_t millis);

  std::atomic<uint32_t> owner_{0};
  std::atomic<uint32_t> blocked_{0};  // threads in blockOn
  uint64_t reentries_ = 0;
  std::mutex queueMutex_;
  std::array<Entrants, 2> entrants_;
  Queue waiters_;
};

}  // namespace thresher
