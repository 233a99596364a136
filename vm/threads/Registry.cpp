#include "vm/threads/Registry.h"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <condition_variable>
#include <cstdlib>
#include <mutex>
#include <vector>

#include "vm/objects/Library.h"
#include "vm/objects/LockWord.h"
#include "vm/threads/Carrier.h"
#include "vm/threads/Continuation.h"
#include "vm/threads/StackSizes.h"
#include "vm/threads/ThreadRoots.h"
#include "vm/threads/Threads.h"

namespace thresher {
namespace {

const void* jniFunctions = nullptr;

Mutex mutex;
auto& threadEnded = *new std::condition_variable;
auto& live = *new std::vector<Thread*>;
auto& unused = *new std::vector<Thread*>;  // each keeps its carrier and its thinLock
std::atomic<Thread*> newestContext{nullptr};
std::array<std::atomic<Thread*>, (firstContinuationLock >> lockword::ownerShift)> contextsByLock;
ThreadCounts counts;

Thread* reuseOrMakeContext() {
  if (!unused.empty()) {
    Thread* thread = unused.back();
    unused.pop_back();
    thread->carrier->permit.tryTake();
    return thread;
  }
  const uint64_t thinLock = (live.size() + uint64_t{1}) << lockword::ownerShift;
  if (thinLock >= firstContinuationLock) return nullptr;
  auto* thread = new Thread;
  thread->thinLock = thinLock;
  thread->carrier = new Carrier;
  thread->suspended = &thread->carrier->suspended;
  thread->olderContext = newestContext;
  newestContext = contextsByLock[thinLock >> lockword::ownerShift] = thread;
  return thread;
}

// Field by field, since another thread may still be about to signal the carrier's events.
void clear(Thread& thread) {
  munmap(thread.valueBase, thread.carrier->valueStackBytes);
  std::free(static_cast<void*>(std::exchange(thread.locals, nullptr)));
  thread.localCount = thread.localCapacity = thread.localFloor = 0;
  thread.deletedLocals = std::vector<uint32_t>();
  thread.exception = thread.object = thread.currentObject = thread.scopedValueCache = thread.firstBindings = nullptr;
  thread.sentException = nullptr;
  thread.hasMappedFault = false;
  thread.topFrame = nullptr;
  thread.resumption = nullptr;
  thread.overflow = {};
  thread.heldMonitors.clear();
  thread.lockedByJni = RootVector<Object*>();
  thread.isWatched = false;
  thread.reportedException = nullptr;
  thread.observed = {};
  Carrier& carrier = *thread.carrier;
  carrier.osId = 0;
  carrier.body = nullptr;
  carrier.suspended = false;
  carrier.blockedCount = carrier.waitedCount = 0;
  carrier.contention.reset();
}

}  // namespace

Thread* registry::createContext(ThreadKind kind, uint64_t stackBytes) {
  const size_t valueBytes = valueStackFor(stackBytes);
  const size_t mappedBytes = valueBytes + valueStackSlack;
  void* values = mmap(nullptr, mappedBytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (values == MAP_FAILED) return nullptr;

  const std::scoped_lock lock(mutex);
  Thread* thread = reuseOrMakeContext();
  if (thread == nullptr) {
    munmap(values, mappedBytes);
    return nullptr;
  }
  thread->jniFunctions = jniFunctions;
  thread->bias.backoff = 0;
  thread->bias.exitsUntilDue = exitsBeforeBias(thread->bias);
  thread->stackLimit = pollRequested;  // the first poll fetches the usual one
  thread->valueTop = thread->valueBase = static_cast<Slot*>(values);
  thread->valueLimit = thread->highestValueLimit = thread->valueBase + (valueBytes / sizeof(Slot));
  thread->carrier->valueStackBytes = mappedBytes;
  thread->carrier->kind = kind;
  addRootsOf(*thread);

  live.push_back(thread);
  if (!isListed(kind)) return thread;
  counts.started++;
  counts.daemons += kind == ThreadKind::Daemon ? 1 : 0;
  counts.peak = std::max(counts.peak, ++counts.live);
  return thread;
}

void registry::destroyContext(Thread& thread) {
  const std::scoped_lock lock(mutex);
  std::erase(live, &thread);
  counts.live -= isListed(thread.carrier->kind) ? 1 : 0;
  counts.daemons -= thread.carrier->kind == ThreadKind::Daemon ? 1 : 0;
  removeRootsOf(thread);
  clear(thread);
  unused.push_back(&thread);
  threadEnded.notify_all();
}

void registry::forEachContext(FunctionRef<void(Thread&)> visit) {
  for (Thread* thread = newestContext; thread != nullptr; thread = thread->olderContext) visit(*thread);
}

Thread* registry::contextWithLock(uint32_t thinLock) {
  return thinLock < firstContinuationLock ? contextsByLock[thinLock >> lockword::ownerShift].load() : nullptr;
}

void setJniFunctions(const void* functions) {
  withThreads([&](std::span<Thread* const> threads) {
    jniFunctions = functions;
    for (Thread* thread : threads) thread->jniFunctions = functions;
  });
}

void withThreads(FunctionRef<void(std::span<Thread* const>)> action) {
  const std::scoped_lock lock(mutex);
  action(live);
}

void awaitOtherThreads(Thread& thread) {
  const uint64_t self = thread.carrier->kind == ThreadKind::User ? 1 : 0;
  blockThread(thread, [&] {
    std::unique_lock lock(mutex.plain);
    threadEnded.wait(lock, [&] { return counts.live - counts.daemons == self; });
  });
}

Thread* platformContextOf(Object& object) { return fromSlot<Thread*>(library::Thread_eetop.atomic(object).load()); }

ThreadCounts threadCounts() {
  ThreadCounts copy;
  withThreads([&](auto /*threads*/) { copy = counts; });
  return copy;
}

void resetPeakThreadCount() {
  withThreads([](auto /*threads*/) { counts.peak = counts.live; });
}

}  // namespace thresher
