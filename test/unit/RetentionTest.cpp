// Dead blocks that the collector keeps for the busy free lists.
#include <algorithm>
#include <catch2/catch.hpp>
#include <set>

#include "test/unit/HeapSupport.h"
#include "vm/heap/Roots.h"

namespace thresher::test {
namespace {

constexpr size_t roomBytes = size_t{48} << 20;
constexpr size_t busyBytes = 128;

void startRoomyHeap(size_t limit = 4 * roomBytes) {
  settings.initialHeapSize = roomBytes;
  startHeap(limit);
}

// Passes cells of a free list to `use` until the heap has been collected `collections` more times.
void churn(Thread& thread, size_t bytes, uint64_t collections, FunctionRef<void(uintptr_t* cell)> use) {
  const size_t list = FreeLists::indexFor(CellKind::Scanned, bytes);
  const uint64_t last = heap::statistics().collections + collections;
  while (heap::statistics().collections < last && heap::refill(thread.freeLists, bytes, CellKind::Scanned)) {
    while (auto* cell = static_cast<uintptr_t*>(thread.freeLists.pop(list))) {
      cell[0] = 0;
      use(cell);
    }
  }
  CHECK(heap::statistics().collections >= last);
}

void settle(Thread& thread) {
  churn(thread, busyBytes, 3, [](uintptr_t* /*cell*/) {});
}

// After this, the list counts as busy at the next collection too.
void useHalfTheRoom(Thread& thread) {
  const size_t list = FreeLists::indexFor(CellKind::Scanned, busyBytes);
  for (size_t used = 0; used < roomBytes / 2 && heap::refill(thread.freeLists, busyBytes, CellKind::Scanned);) {
    for (; void* cell = thread.freeLists.pop(list); used += busyBytes) *static_cast<void**>(cell) = nullptr;
  }
}

TEST_CASE("Kept blocks give cleared cells, and spare those that live") {
  constexpr size_t cellsPerSurvivor = 1009;
  startRoomyHeap();
  onThread([](Thread& thread) {
    RootVector<Object*> survivors;
    size_t count = 0;
    size_t dirty = 0;
    churn(thread, busyBytes, 5, [&](uintptr_t* cell) {
      if (cell[1] != 0) dirty++;
      cell[1] = ~count;
      if (count++ % cellsPerSurvivor == 0) survivors.push_back(reinterpret_cast<Object*>(cell));
    });
    CHECK(heap::statistics().keptBytes > roomBytes / 4);
    CHECK(dirty == 0);
    size_t damaged = 0;
    for (size_t i = 0; i < survivors.size(); i++) {
      if (reinterpret_cast<uintptr_t*>(survivors[i])[1] != ~(i * cellsPerSurvivor)) damaged++;
    }
    CHECK(damaged == 0);
  });
}

TEST_CASE("Kept blocks do not count as used, and go when a collection is asked for") {
  startRoomyHeap();
  onThread([](Thread& thread) {
    settle(thread);
    const heap::Statistics settled = heap::statistics();
    CHECK(settled.keptBytes > roomBytes / 2);
    CHECK(settled.usedAfterLast < roomBytes / 8);
    CHECK(settled.usedBeforeLast > roomBytes - (roomBytes / 8));
    useHalfTheRoom(thread);
    heap::collect();
    CHECK(heap::statistics().keptBytes == 0);
    CHECK(heap::statistics().usedAfterLast < roomBytes / 8);
  });
}

TEST_CASE("The heap does not grow around kept blocks when the program turns to another size") {
  constexpr size_t regionBytes = size_t{1} << 16;
  startRoomyHeap();
  onThread([](Thread& thread) {
    std::set<uintptr_t> regions;
    uintptr_t latest = 0;
    const auto note = [&](const uintptr_t* cell) {
      const uintptr_t region = reinterpret_cast<uintptr_t>(cell) / regionBytes;
      if (std::exchange(latest, region) != region) regions.insert(region);
    };
    churn(thread, busyBytes, 3, note);
    CHECK(heap::statistics().keptBytes > roomBytes / 2);
    churn(thread, 3 * busyBytes, 2, note);
    CHECK(heap::statistics().keptBytes == 0);
    CHECK(regions.size() * regionBytes < roomBytes + (roomBytes / 3));
  });
}

TEST_CASE("Kept blocks make way for a cell that needs most of the heap, in one collection") {
  constexpr size_t limit = 3 * roomBytes;
  startRoomyHeap(limit);
  onThread([](Thread& thread) {
    settle(thread);
    const heap::Statistics before = heap::statistics();
    CHECK(before.keptBytes > roomBytes / 2);
    useHalfTheRoom(thread);
    CHECK(newCell(limit - (roomBytes / 4), CellKind::Plain) != nullptr);
    CHECK(heap::statistics().collections == before.collections + 1);
  });
}

}  // namespace
}  // namespace thresher::test
