// Object locks. A lock is thin until two threads want it or one waits on it: then the word names a Monitor, for as
// long as the object lives. Since a contender may inflate a thin lock, even its owner changes the word only by
// compare-and-swap.
//
//   unlocked   0
//   thin       owner (23 bits) | times entered - 1 (8 bits) | 0
//   inflated   index of the monitor (31 bits)               | 1
#pragma once

#include <cstdint>

#include "vm/heap/Object.h"
#include "vm/threads/Thread.h"

namespace thresher {

constexpr unsigned thinOwnerShift = 9;

void lockSlowly(Thread& thread, Object& object);
// False, with nothing raised, if the thread does not own the lock.
[[nodiscard]] bool unlockSlowly(Thread& thread, Object& object);

inline void lock(Thread& thread, Object& object) {
  uint32_t unlocked = 0;
  if (!object.lockWord().compare_exchange_strong(unlocked, thread.thinLock, std::memory_order_acquire,
                                                 std::memory_order_relaxed)) {
    lockSlowly(thread, object);
  }
}

inline Result<void> unlock(Thread& thread, Object& object) {
  uint32_t once = thread.thinLock;
  if (object.lockWord().compare_exchange_strong(once, 0, std::memory_order_release, std::memory_order_relaxed) ||
      unlockSlowly(thread, object)) {
    return {};
  }
  return thread.raise(Error::IllegalMonitorState, "current thread is not owner");
}

bool holdsLock(Thread& thread, Object& object);
// Object.wait, notify and notifyAll, with their exceptions.
Result<void> waitOn(Thread& thread, Object& object, int64_t millis);
Result<void> notify(Thread& thread, Object& object, bool all);

// The Thread::thinLock of the lock's owner, or 0. For inspection: it holds still only while threads are paused.
// Carrier::monitor says which lock a thread wants or waits on.
uint32_t lockOwner(Object& object);

}  // namespace thresher
