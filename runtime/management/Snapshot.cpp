#include "runtime/management/Snapshot.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "runtime/bridge/Deferred.h"
#include "vm/heap/Inspection.h"
#include "vm/objects/Library.h"
#include "vm/threads/Monitors.h"
#include "vm/threads/Threads.h"
#include "vm/threads/VirtualThreads.h"

namespace thresher {
namespace {

ThreadSnapshot observe(const Thread& thread, size_t depth) {
  Carrier& carrier = *thread.carrier;
  ThreadSnapshot seen{
      .object = thread.object,
      .status = statusOf(*thread.object),
      .isSuspended = carrier.suspended,
      .osId = carrier.osId,
      .blockedCount = carrier.blockedCount,
      .waitedCount = carrier.waitedCount,
      .trace = captureTrace(thread, depth),
      .monitors = lockedMonitorsOf(thread, depth),
  };
  if (Contention::isMeasured) {
    carrier.contention.charge(seen.status);
    seen.blockedMillis = carrier.contention.blockedMillis();
    seen.waitedMillis = carrier.contention.waitedMillis();
  }
  if (seen.status == ThreadStatus::Runnable) {
    seen.isInNative = thread.topFrame != nullptr && thread.topFrame->code->method->nativeFunction != nullptr;
  } else {
    seen.awaited = seen.hasPendingEntry() ? library::Thread_parkBlocker.get(*thread.object)
                                          : thread.mounted.load()->monitor.load();
  }
  return seen;
}

template <class Threads>
auto indexByObject(Threads& snapshot) {
  std::unordered_map<const Object*, decltype(snapshot.data())> index;
  for (auto& seen : snapshot) index[seen.object] = &seen;
  return index;
}

}  // namespace

Result<Snapshot> takeSnapshot(Thread& thread, size_t depth, bool withSynchronizers) {
  const Field& synchronizerOwner = *TRY(deferred::Synchronizer_owner.find(thread));
  const RootVector<Object*> synchronizers =
      withSynchronizers ? heap::findInstances(*synchronizerOwner.holder) : RootVector<Object*>();
  Snapshot snapshot;
  withThreadsPaused([&](std::span<Thread* const> threads) {
    std::unordered_map<uint32_t, Object*> byLockWord;
    for (const Thread* other : threads) {
      // One that is attaching has no name until its constructor has run.
      if (other->object == nullptr || library::Thread_name.get(*other->object) == nullptr) continue;
      byLockWord[other->thinLock] = other->object;
      if (isListed(other->carrier->kind)) snapshot.push_back(observe(*other, depth));
    }
    for (ThreadSnapshot& seen : snapshot) {
      if (seen.awaited == nullptr) continue;
      if (!seen.hasPendingEntry()) {
        const uint32_t owner = lockOwner(*seen.awaited);
        if (!byLockWord.contains(owner)) byLockWord[owner] = virtualThreadWithLock(owner);
        seen.owner = byLockWord[owner];
      } else if (seen.awaited->type().isSubtypeOf(*synchronizerOwner.holder)) {
        seen.owner = seen.awaited->get<Object*>(synchronizerOwner.offset);
      }
    }
    auto index = indexByObject(snapshot);
    for (Object* lock : synchronizers) {
      if (ThreadSnapshot* owner = index[lock->get<Object*>(synchronizerOwner.offset)])
        owner->synchronizers.push_back(lock);
    }
  });
  std::ranges::sort(snapshot, {}, [](const ThreadSnapshot& seen) { return library::Thread_tid.get(*seen.object); });
  return snapshot;
}

std::vector<std::vector<const ThreadSnapshot*>> findDeadlocks(const Snapshot& snapshot, bool monitorsOnly) {
  auto index = indexByObject(snapshot);
  const auto blockerOf = [&](const ThreadSnapshot& seen) -> const ThreadSnapshot* {
    // A blocked thread may be seen between taking a monitor and saying so.
    if (seen.status == ThreadStatus::Blocked) return seen.owner == seen.object ? nullptr : index[seen.owner];
    return seen.hasPendingEntry() && !monitorsOnly ? index[seen.owner] : nullptr;
  };
  std::vector<std::vector<const ThreadSnapshot*>> cycles;
  std::unordered_set<const ThreadSnapshot*> visited;
  for (const ThreadSnapshot& start : snapshot) {
    std::vector<const ThreadSnapshot*> path;
    const ThreadSnapshot* at = &start;
    for (; at != nullptr && visited.insert(at).second; at = blockerOf(*at)) path.push_back(at);
    if (const auto first = std::ranges::find(path, at); first != path.end()) cycles.emplace_back(first, path.end());
  }
  return cycles;
}

}  // namespace thresher
