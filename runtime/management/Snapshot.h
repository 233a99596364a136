// All Java threads at one instant: what each runs, and which lock it wants of whom.
#pragma once

#include <span>
#include <vector>

#include "runtime/stacks/LockedMonitors.h"
#include "runtime/stacks/Traces.h"
#include "vm/threads/Carrier.h"

namespace thresher {

struct ThreadSnapshot {
  Object* object;  // the java.lang.Thread
  ThreadStatus status;
  bool isSuspended;
  bool isInNative;
  int32_t osId;
  uint64_t blockedCount;
  uint64_t waitedCount;
  int64_t blockedMillis = -1;  // unless they are measured
  int64_t waitedMillis = -1;
  Object* awaited;  // a monitor, or what the thread is parked for
  Object* owner;    // the java.lang.Thread that holds it
  Trace trace;
  RootVector<LockedMonitor> monitors;
  RootVector<Object*> synchronizers;

  [[nodiscard]] bool hasPendingEntry() const {
    return status == ThreadStatus::Parked || status == ThreadStatus::ParkedTimed;
  }
};

using Snapshot = RootVector<ThreadSnapshot>;

// `depth` limits each trace. Finding the synchronizers takes a collection and a walk of the heap.
Result<Snapshot> takeSnapshot(Thread& thread, size_t depth, bool withSynchronizers);

// Each is a cycle of threads, in which each wants a lock that the next holds.
std::vector<std::vector<const ThreadSnapshot*>> findDeadlocks(const Snapshot& snapshot, bool monitorsOnly);

}  // namespace thresher
