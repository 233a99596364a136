#include <algorithm>

#include "test/unit/Catch.h"
#include "test/unit/HeapSupport.h"
#include "vm/heap/Roots.h"
#include "vm/objects/LockWord.h"
#include "vm/threads/Monitors.h"

namespace thresher::test {
namespace {

TEST_CASE("A lock counts its entries, past what a thin word holds") {
  startHeap();
  Thread& thread = attachThread(false);
  thread.mutator.startRunning();
  for (const int depth : {1, 2, 31, 32, 33, 63, 64, 65, 5000}) {
    Object& object = *newCell();
    for (int i = 0; i < depth; i++) lock(thread, object);
    bool strangerUnlocked = true;
    onThread([&](Thread& other) { strangerUnlocked = unlockSlowly(other, object); });
    int exits = 0;
    while (unlockSlowly(thread, object)) exits++;
    CHECK(!strangerUnlocked);
    CHECK(exits == depth);
    CHECK(lockOwner(object) == 0);
  }
  detachThread(thread);
}

void awaitBias(Thread& thread) {
  for (Object& object = *newCell(); thread.bias.owner == Bias::suspended;) {
    lock(thread, object);
    leavePending(unlock(thread, object));
  }
}

TEST_CASE("A lock stays biased to a thread until another takes it, and is shared from then on") {
  if (!canFenceAllThreads()) {
    WARN("The kernel runs no fences, so no thread has a bias");
    return;
  }
  startHeap();
  onThread([](Thread& thread) {
    Object& object = *newCell();
    const auto wordAfterUse = [&](Thread& user) {
      lock(user, object);
      leavePending(unlock(user, object));
      return object.lockWord().load();
    };
    awaitBias(thread);
    CHECK(wordAfterUse(thread) == thread.thinLock);
    CHECK(lockOwner(object) == 0);
    CHECK(!thread.bias.tryExit(object.lockWord()));
    CHECK(!unlockSlowly(thread, object));
    onThread([&](Thread& other) { wordAfterUse(other); });
    CHECK(thread.bias.owner == Bias::suspended);
    awaitBias(thread);
    CHECK(wordAfterUse(thread) == lockword::sharedBit);
  });
}

TEST_CASE("Locks exclude, while they inflate and while the heap is collected") {
  startHeap();
  constexpr int threads = 4, objectCount = 200, rounds = 500;
  RootVector<Object*> objects(objectCount);
  std::ranges::generate(objects, [] { return newCell(); });
  std::vector<int> counts(objectCount);
  onThreads(threads, [&](Thread& thread, int index) {
    for (int i = 0; i < objectCount; i++) {
      if (index == 0 && i % 20 == 0) heap::collect();
      for (int round = 0; round < rounds; round++) {
        lock(thread, *objects[i]);
        const int seen = counts[i];
        if (round % 100 == 0) std::this_thread::yield();
        counts[i] = seen + 1;
        leavePending(unlock(thread, *objects[i]));
      }
    }
  });
  CHECK(std::ranges::count(counts, threads * rounds) == objectCount);
}

TEST_CASE("No notification is lost, among waits that time out too") {
  startHeap();
  constexpr int threads = 5, rounds = 500;
  const RootVector<Object*> objects{newCell()};
  Object& object = *objects[0];
  int turn = 0;
  std::atomic<int> faults{0};
  onThreads(threads, [&](Thread& thread, int index) {
    for (int round = 0; round < rounds; round++) {
      lock(thread, object);
      lock(thread, object);
      while (turn % threads != index) leavePending(waitOn(thread, object, index % 2));
      if (index == 0 && round % 10 == 0) std::this_thread::sleep_for(std::chrono::milliseconds(1));
      turn++;
      leavePending(notify(thread, object, true));
      int exits = 0;
      while (unlockSlowly(thread, object)) exits++;
      if (exits != 2) faults++;
    }
  });
  CHECK(turn == threads * rounds);
  CHECK(faults == 0);
}

TEST_CASE("Paused threads stand still, whether they poll or go in and out of native code") {
  startHeap();
  std::atomic<bool> done{false};
  std::atomic<int> running{0};
  std::atomic<uint64_t> steps{0};
  int moved = 0;
  onThreads(3, [&](Thread& thread, int index) {
    if (index != 0) {
      for (running++; !done; steps++) {
        thread.poll();
        if (index == 1) blockThread(thread, [] {});
      }
      return;
    }
    while (running != 2) std::this_thread::yield();
    for (int i = 0; i < 100; i++) {
      withThreadsPaused([&](std::span<Thread* const> /*threads*/) {
        const uint64_t before = steps;
        std::this_thread::sleep_for(std::chrono::microseconds(100));
        moved += steps == before ? 0 : 1;
      });
      std::this_thread::yield();
    }
    done = true;
  });
  CHECK(moved == 0);
}

TEST_CASE("A collection deflates a monitor that is idle, and keeps one that is held") {
  startHeap();
  onThread([](Thread& thread) {
    Object& object = *newCell();
    lock(thread, object);
    const int32_t hash = identityHash(object);
    heap::collect();
    const bool wasKept = lockword::isInflated(object.lockWord().load()) && unlockSlowly(thread, object);
    heap::collect();
    CHECK(wasKept);
    CHECK(lockword::isHashed(object.lockWord().load()));
    CHECK(identityHash(object) == hash);
  });
}

TEST_CASE("Contexts are reused, even those of threads that never detach") {
  startHeap();
  const uint64_t before = threadCounts().live;
  uint32_t first = 0, second = 0;
  std::thread([&] { first = attachThread(false).thinLock; }).join();
  onThread([&](Thread& thread) { second = thread.thinLock; });
  heap::collect();
  CHECK(first == second);
  CHECK(threadCounts().live == before);
}

}  // namespace
}  // namespace thresher::test
