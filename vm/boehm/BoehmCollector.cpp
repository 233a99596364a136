#include "vm/boehm/BoehmCollector.h"

#include <algorithm>
#include <atomic>

#include "vm/boehm/Boehm.h"
#include "vm/boehm/Marking.h"
#include "vm/heap/DeadStack.h"
#include "vm/support/Clock.h"
#include "vm/support/Settings.h"

namespace thresher::boehm {
namespace {

using heap::minus;

constexpr uint64_t allocationPerSurvivingByte = 2;
constexpr size_t largestSharedCell = 2048;  // cells up to this size share a block
constexpr size_t boehmFrameBytes = size_t{16} << 10;

// In whole blocks: Boehm does not count live bytes.
uint64_t occupiedBytes() {
  const size_t size = GC_get_heap_size();
  return minus(size, GC_get_free_bytes());
}

class BoehmCollector final : public heap::Collector {
 public:
  BoehmCollector() {
    start();
    installMarking();
    plan();
  }

  void* takeCell(size_t bytes, CellKind kind, uint64_t limit) override {
    const size_t size = paddedSize(bytes, kind);
    void* cell = within(limit, size, [&] { return GC_generic_malloc(size, kindNumber(kind)); });
    if (cell != nullptr) prepareCell(cell, kind);
    return cell;
  }

  bool fill(FreeLists& lists, size_t index, uint64_t limit) override {
    const CellKind kind = FreeLists::kindOf(index);
    const size_t bytes = FreeLists::cellBytes(index);
    const size_t size = paddedSize(bytes, kind);
    void* cell = within(limit, size, [&] {
      void* list = nullptr;
      GC_generic_malloc_many(size, kindNumber(kind), &list);
      return list;
    });
    uintptr_t& head = lists.each[index].head;
    while (cell != nullptr) {
      prepareCell(cell, kind);
      const auto address = reinterpret_cast<uintptr_t>(std::exchange(cell, *static_cast<void**>(cell)));
      FreeLists::link(address, bytes, std::exchange(head, address));
      lists.takenBytes += bytes;
    }
    return head != 0;
  }

  [[nodiscard]] bool isDue(size_t /*bytes*/) const override {
    return GC_get_bytes_since_gc() >= budget_.load(std::memory_order_relaxed);
  }

  // The cells are unmarked, so the next collection frees them.
  void giveBack(uintptr_t /*head*/, uint64_t /*bytes*/) override {}

  [[nodiscard]] uint64_t bytesLeftIn(uintptr_t head, size_t index) const override {
    const size_t bytes = FreeLists::cellBytes(index);
    uint64_t left = 0;
    for (; head != 0; head = FreeLists::next(head, bytes)) left += bytes;
    return left;
  }

  bool collect(heap::Effort effort, const char* cause) override {
    heap::Collection collection{.kind = "Full", .cause = cause, .startNanos = monotonicNanos(), .before = usage()};
    heap::pause(effort, [&] {
      heap::wipeStackBelow<boehmFrameBytes>();  // Boehm scans some of its own frames
      GC_enable();
      GC_gcollect();
      GC_disable();
      plan();
      collection.after = usage();
    });
    collection.pauseNanos = monotonicNanos() - collection.startNanos;
    heap::record(collection);
    heap::tables::requestRelease();
    return true;
  }

  [[nodiscard]] heap::Usage usage() const override {
    const uint64_t occupied = occupiedBytes();
    const uint64_t old = std::min(occupied, survivingBytes_.load(std::memory_order_relaxed));
    const uint64_t young = std::min<uint64_t>(GC_get_bytes_since_gc(), occupied);
    return {young, std::min(old, occupied - young), occupied, GC_get_heap_size()};
  }

  [[nodiscard]] bool contains(const void* address) const override {
    return GC_base(const_cast<void*>(address)) != nullptr;
  }
  [[nodiscard]] bool isLive(const void* cell) const override { return !contains(cell) || GC_is_marked(cell) != 0; }
  void traceFrom(std::span<const void* const> cells) override {
    for (const void* cell : cells) boehm::traceFrom(cell);
  }
  [[nodiscard]] void* cellAround(uintptr_t address) const override { return GC_base(reinterpret_cast<void*>(address)); }
  void preserve(const void* cell) override { GC_set_mark_bit(cell); }

  void forEachSurvivor(FunctionRef<void(void*, size_t)> visit) override {
    using Visit = decltype(visit);
    const auto enumerate = [](void* visitor) -> void* {
      GC_enumerate_reachable_objects_inner(
          [](void* cell, size_t bytes, void* each) { (*static_cast<Visit*>(each))(cell, bytes); }, visitor);
      return nullptr;
    };
    GC_call_with_alloc_lock(enumerate, &visit);
  }
  [[nodiscard]] void* survivorAt(uintptr_t address) const override {
    void* cell = GC_base(reinterpret_cast<void*>(address));
    return cell != nullptr && GC_is_marked(cell) != 0 ? cell : nullptr;
  }

 private:
  // Whether small cells need a new block is known only after allocating them. If that went past the limit, they are
  // dropped.
  void* within(uint64_t limit, size_t bytes, FunctionRef<void*()> take) {
    const uint64_t before = occupiedBytes();
    if (bytes > largestSharedCell) return before + bytes > limit ? nullptr : take();
    void* taken = take();
    if (occupiedBytes() <= std::max(limit, before)) return taken;
    budget_ = 0;  // or the next attempt would be served from the rest of that block
    return nullptr;
  }

  void plan() {
    const uint64_t surviving = occupiedBytes();
    survivingBytes_ = surviving;
    budget_ = std::max(
        {heap::defaultInitialSize, allocationPerSurvivingByte * surviving, minus(settings.initialHeapSize, surviving)});
  }

  std::atomic<uint64_t> survivingBytes_{0};
  std::atomic<uint64_t> budget_{0};  // of GC_get_bytes_since_gc
};

}  // namespace

heap::Collector& createCollector() { return *new BoehmCollector; }

}  // namespace thresher::boehm
