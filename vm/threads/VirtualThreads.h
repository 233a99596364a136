// What the VM knows of java.lang.VirtualThread: its states, and how one unmounts to wait for a monitor.
#pragma once

#include <list>
#include <optional>

#include "vm/threads/Carrier.h"
#include "vm/threads/Continuations.h"

namespace thresher {

// Of any object.
bool isVirtualThread(const Object& object);
Continuation& continuationOfThread(Object& virtualThread);

// These take a java.lang.Thread of either kind.
ThreadStatus statusOf(Object& thread);
bool isAlive(Object& thread);
// Null unless it has begun to run and not ended. The caller is within withThreads: see also Continuations.h.
Thread* contextOf(Object& thread);
// Null unless an OS thread is running it. Outside withThreadsPaused, the context may already be another thread's.
Thread* runningContextOf(Object& thread);

// The virtual thread with that Thread::thinLock, or null.
Object* virtualThreadWithLock(uint32_t thinLock);

// For observers, when a continuation has failed to yield, and when its virtual thread has then blocked its carrier.
void notePinned(Thread& context, Pinned reason);
void reportPinnedWait(Thread& context, std::string_view operation);

// A virtual thread that leaves its carrier until a monitor is free, or notified. It stays alive meanwhile.
class UnmountedWaiter {
 public:
  // Whether the calling thread can be one. If it is a virtual thread that is pinned, this notes that.
  static bool isPossible(Thread& thread);

  explicit UnmountedWaiter(Thread& thread);
  UnmountedWaiter(const UnmountedWaiter&) = delete;
  UnmountedWaiter& operator=(const UnmountedWaiter&) = delete;
  ~UnmountedWaiter();

  // The thread's own. Each may return for no reason.
  void block();
  // Before it joins the wait set. `millis` is 0 for no limit.
  void prepareToWait(int64_t millis);
  // Also ends at an interrupt, or when the time is up.
  void wait();

  // Another thread's, in either state. The monitor sees that the waiter outlasts these.
  void noteNotified();
  void unblock();

  // For the library's unblocker thread: waits for threads to unblock, and links them by their `next`.
  static Object* takeUnblocked(Thread& unblocker);

 private:
  void unmountAs(int32_t state);

  Thread& context_;
  Object& virtualThread_;
  std::optional<std::list<UnmountedWaiter*>::iterator> pending_;
};

}  // namespace thresher
