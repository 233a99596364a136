// Object locks and identity hashes, which share the word of LockWord.h. A lock is thin until two threads want it or one
// waits on it: then the word names a Monitor, until a collection finds that idle. A word changes by compare-and-swap,
// unless its owner has a Bias.
#pragma once

#include <cstdint>

#include "vm/objects/Object.h"
#include "vm/threads/Thread.h"

namespace thresher {

// Only for bytecode `mayUnmount`: the VM's own callers may hold what belongs to the OS thread.
void lockSlowly(Thread& thread, Object& object, bool mayUnmount);
// False, with nothing raised, if the thread does not own the lock. It never polls.
[[nodiscard]] bool unlockSlowly(Thread& thread, Object& object);

// False if it takes lockSlowly.
inline bool tryLock(Thread& thread, Object& object) {
  if (thread.bias.tryEnter(object.lockWord())) return true;
  uint32_t word = object.lockWord().load();
  return (word & ~lockword::sharedBit) == 0 &&
         object.lockWord().exchange(word, word | thread.thinLock | lockword::oneEntry, std::memory_order_acquire);
}

inline void lock(Thread& thread, Object& object, bool mayUnmount = false) {
  if (!tryLock(thread, object)) lockSlowly(thread, object, mayUnmount);
}

// As unlockSlowly.
[[nodiscard]] inline bool tryUnlock(Thread& thread, Object& object) {
  return thread.bias.tryExit(object.lockWord()) || unlockSlowly(thread, object);
}

inline Result<void> unlock(Thread& thread, Object& object) {
  if (tryUnlock(thread, object)) return {};
  return thread.raise(Error::IllegalMonitorState, "current thread is not owner");
}

// The same for a Java frame, whose monitors a thread dump shows.
inline void enterMonitor(Thread& thread, Object& object, Method* locker) {
  lock(thread, object, true);
  thread.heldMonitors.push({&object, locker});
}

inline Result<void> exitMonitor(Thread& thread, Object& object) {
  thread.heldMonitors.remove(&object);
  return unlock(thread, object);
}

// A random number, drawn when it is first asked for.
int32_t identityHash(Object& object);

bool holdsLock(Thread& thread, Object& object);
// Object.wait, notify and notifyAll, with their exceptions.
Result<void> waitOn(Thread& thread, Object& object, int64_t millis);
Result<void> notify(Thread& thread, Object& object, bool all);

// The Thread::thinLock of the lock's owner, or 0. For inspection: it holds still only while threads are paused.
// Thread::monitor says which lock a thread wants or waits on.
uint32_t lockOwner(Object& object);
// By its owner.
uint64_t timesEntered(Object& object);

}  // namespace thresher
