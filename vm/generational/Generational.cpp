#include "vm/generational/Generational.h"

#include <algorithm>
#include <optional>
#include <utility>

#include <span>
#include "vm/generational/Allocator.h"
#include "vm/generational/ConcurrentMarking.h"
#include "vm/generational/Marker.h"
#include "vm/generational/Policy.h"
#include "vm/generational/Verifier.h"
#include "vm/generational/Workers.h"
#include "vm/objects/Library.h"
#include "vm/support/Clock.h"
#include "vm/support/Settings.h"

namespace thresher::generational {
namespace {

using heap::Effort;
using heap::Scope;
using Evacuation = Marker::Evacuation;

constexpr int64_t remarkNanos = 2 * nanosPerMilli;  // after which the concurrent thread takes over again
constexpr uint64_t mostReleasedPerPause = 16 * heap::megabyte;
constexpr uint64_t stressedPausesPerTrace = 3;

class GenerationalCollector final : public heap::Collector {
 public:
  void* takeCell(size_t bytes, CellKind kind, uint64_t limit) override {
    return allocator_.takeCell(bytes, kind, limit);
  }
  bool fill(FreeLists& lists, size_t index, uint64_t limit) override { return allocator_.fill(lists, index, limit); }
  void giveBack(uintptr_t head, uint64_t bytes) override { allocator_.giveBack(head, bytes); }
  [[nodiscard]] uint64_t bytesLeftIn(uintptr_t head, size_t /*index*/) const override {
    return allocator_.bytesLeftIn(head);
  }

  // A collection comes before a large array rather than just after it, when it would surely be promoted.
  [[nodiscard]] bool isDue(size_t bytes) const override {
    const uint64_t young = allocator_.youngBytes();
    const uint64_t nursery = policy_.nurseryBytes();
    if (bytes > largestSharedCell) return young + bytes > nursery && young > nursery / 8;
    return heap::minus(young, heap::minus(allocator_.largeBytes(), nursery / 2)) >= nursery;
  }

  bool collect(Effort effort, const char* cause) override;

  [[nodiscard]] heap::Usage usage() const override { return allocator_.usage(); }
  [[nodiscard]] uint64_t bytesForSurvivorsOnly() const override { return allocator_.packedGapBytes(); }
  [[nodiscard]] bool contains(const void* address) const override {
    return space_.contains(reinterpret_cast<uintptr_t>(address));
  }
  [[nodiscard]] bool isLive(const void* cell) const override {
    return !contains(cell) ||
           (finishing_ == &young_ ? space_.old : space_.traced).test(reinterpret_cast<uintptr_t>(cell));
  }
  void traceFrom(std::span<const void* const> cells) override {
    // Outside a pause, the concurrent thread is asking, and scans once it has let go of the collector's lock.
    for (const void* cell : cells) (finishing_ != nullptr ? *finishing_ : whole_).mark(cell);
    if (finishing_ != nullptr && !finishing_->stack.empty()) workers_.drain(*finishing_);
  }
  [[nodiscard]] void* cellAround(uintptr_t address) const override {
    return reinterpret_cast<void*>(space_.findCell(address));
  }
  void pin(const Object& object) override { pinAround(space_, reinterpret_cast<uintptr_t>(&object)); }
  void preserve(const void* cell) override { space_.traced.set(reinterpret_cast<uintptr_t>(cell), false); }
  void forEachSurvivor(FunctionRef<void(void*, size_t)> visit) override {
    allocator_.forEachOldCell([&](uintptr_t cell, size_t bytes) { visit(reinterpret_cast<void*>(cell), bytes); });
  }
  [[nodiscard]] void* survivorAt(uintptr_t address) const override {
    const uintptr_t cell = space_.findCell(address);
    return cell != 0 && space_.old.test(cell) ? reinterpret_cast<void*>(cell) : nullptr;
  }

 private:
  void collectInPause(bool isFull, heap::Collection& collection);
  bool prepareToEvacuate();
  void traceYoung(bool isFull);
  void beginWholeTrace();
  void abandonWholeTrace();
  void finish(Marker& marker);
  void settle();

  Space space_{heap::heapLimit()};
  Allocator allocator_{space_};
  Marker young_{space_, allocator_, {Scope::Young}};
  Marker whole_{space_, allocator_, {Scope::Whole}};
  Workers workers_{space_, allocator_};
  ConcurrentMarking concurrent_{whole_};
  Policy policy_;

  bool isTracingWhole_ = false;
  Marker* finishing_ = nullptr;
  // A collection of the whole heap is reported once its sweep has shown what it left.
  std::optional<heap::Collection> unswept_;
  uint64_t pauses_ = 0;
};

void markRoots(Marker& marker) {
  heap::roots::forEachRange(
      [&](const void* start, size_t bytes, bool isStack) { marker.markRange(start, bytes, isStack); });
}

void GenerationalCollector::finish(Marker& marker) {
  finishing_ = &marker;
  heap::tables::finishTrace(marker.mode.scope, marker.discovered, [&] { marker.mode.discovers = false; });
  finishing_ = nullptr;
}

// Gives whether anything is to move. The roots need no pinning, since they are marked where they are.
bool GenerationalCollector::prepareToEvacuate() {
  if (!heap::mayMoveObjects() || !policy_.wantsEvacuation()) return false;
  allocator_.limitPacking(Policy::packingLimit(usage()));
  heap::tables::pinYoung();
  allocator_.forEachYoungRange(CellKind::Scanned, [&](uintptr_t start, uintptr_t end) {
    for (const uintptr_t word : std::span(reinterpret_cast<uintptr_t*>(start), reinterpret_cast<uintptr_t*>(end))) {
      if (space_.contains(word)) pinAround(space_, word);
    }
  });
  return true;
}

// Ahead of a full trace it leaves the References to that, which alone knows whether they themselves are reachable.
void GenerationalCollector::traceYoung(bool isFull) {
  const heap::Usage before = usage();
  const bool evacuates = prepareToEvacuate();
  young_.mode = {.scope = Scope::Young,
                 .evacuation = evacuates ? Evacuation::Moving : Evacuation::None,
                 .shades = isTracingWhole_,
                 .discovers = !isFull};
  young_.takeDirtyCards();
  markRoots(young_);
  heap::roots::takeTenured([&](const void* cell) { young_.mark(cell); });
  workers_.drain(young_);
  if (evacuates) {
    young_.mode.evacuation = Evacuation::Done;
    young_.stack.swap(young_.postponed);
    workers_.drain(young_);
    for (Object* reference : young_.discovered) {
      const ReferenceSlot referent = library::Reference_referent.slot(*reference);
      referent.storeInYoung(reinterpret_cast<Object*>(placeOf(space_, reinterpret_cast<uintptr_t>(referent.load()))));
    }
  }
  if (!young_.deferred.empty()) {
    const Marker::Mode shading = young_.mode;
    young_.mode.shades = young_.mode.discovers = false;
    young_.stack.swap(young_.deferred);
    workers_.drain(young_);
    young_.mode = shading;
  }
  finish(young_);
  whole_.stack.insert(whole_.stack.end(), young_.shaded.begin(), young_.shaded.end());
  if (isTracingWhole_)
    whole_.discovered.insert(whole_.discovered.end(), young_.discovered.begin(), young_.discovered.end());
  young_.shaded.clear();
  young_.discovered.clear();
  if (settings.verifyHeap) allocator_.spoilUnmarked();
  policy_.noteGaps(allocator_.sweepYoung(policy_.spareBytes(usage())));
  policy_.noteSurvival(before.young, usage().old - before.old);
}

void GenerationalCollector::beginWholeTrace() {
  isTracingWhole_ = true;
  policy_.beginWholeTrace(usage());
  whole_.mode = {Scope::Whole};
  heap::lifetimes::beginTrace([&](std::span<void* const> cells) {
    for (const void* cell : cells) whole_.mark(cell);
  });
  markRoots(whole_);
}

// It has marked cells that have died since.
void GenerationalCollector::abandonWholeTrace() {
  isTracingWhole_ = false;
  whole_.stack.clear();
  whole_.discovered.clear();
  space_.traced.clear(space_.startOf(0), space_.startOf(space_.blockCount()));
}

void GenerationalCollector::collectInPause(bool isFull, heap::Collection& collection) {
  const uint64_t unusedBytes = heap::minus(collection.before.young, allocator_.youngBytes());
  collection.before = usage();
  if (settings.verifyHeap) verifyBeforeCollection(space_, allocator_);
  const int64_t tracingStart = monotonicNanos();
  traceYoung(isFull);
  const int64_t now = monotonicNanos();
  if (!isFull) policy_.afterYoung(collection.startNanos, now - collection.startNanos, now - tracingStart, unusedBytes);

  bool isWholeTraced = false;
  const bool isStressed = settings.collectEvery != 0 && ++pauses_ % stressedPausesPerTrace == 0;
  if (isTracingWhole_) {
    const int64_t nanos = std::max(concurrent_.hasCaughtUp() ? remarkNanos : 0, policy_.assistNanos(usage()));
    isWholeTraced = nanos != 0 && workers_.drain(whole_, now + nanos);
    if (isWholeTraced) collection.kind = "Remark";
  } else if (isFull || isStressed || policy_.wantsWholeTrace(usage())) {
    beginWholeTrace();
    isWholeTraced = (isFull || !settings.marksConcurrently) && workers_.drain(whole_);
    collection.kind = isWholeTraced ? "Full" : "Young (Concurrent Start)";
  }
  if (isWholeTraced) {
    finish(whole_);
    isTracingWhole_ = false;
    collection.scope = Scope::Whole;
    allocator_.beginSweep(policy_.spareBytes(usage()));
    if (isFull || settings.verifyHeap) allocator_.finishSweep();
  }
  if (settings.verifyHeap) verifyAfterCollection(space_, allocator_);
  collection.after = usage();
}

void GenerationalCollector::settle() {
  if (!unswept_) return;
  heap::Collection collection = *unswept_;
  allocator_.finishSweep();
  collection.after.old = usage().old;
  collection.after.occupied = std::min(collection.after.occupied, usage().occupied);
  heap::withoutCollection([&] { policy_.afterWholeTrace(usage()); });
  unswept_.reset();
  heap::record(collection);
}

bool GenerationalCollector::collect(Effort effort, const char* cause) {
  settle();
  const bool isFull = effort != Effort::Quick;
  concurrent_.suspend();
  if (isFull && isTracingWhole_) abandonWholeTrace();
  heap::Collection collection{
      .scope = Scope::Young, .kind = "Young", .cause = cause, .startNanos = monotonicNanos(), .before = usage()};
  heap::pause(effort, [&] { collectInPause(isFull, collection); });
  collection.pauseNanos = monotonicNanos() - collection.startNanos;
  concurrent_.resume(isTracingWhole_);

  if (collection.scope == Scope::Young) {
    heap::record(collection);
  } else {
    unswept_ = collection;
    heap::tables::requestRelease();
    if (isFull) settle();
  }
  if (!unswept_) {
    const heap::Usage now = usage();
    const uint64_t wanted = policy_.wantedResidentBytes(now);
    allocator_.shrinkTo(isFull ? wanted : std::max(wanted, heap::minus(now.committed, mostReleasedPerPause)));
  }
  return isFull;
}

}  // namespace

heap::Collector& createCollector() { return *new GenerationalCollector; }

}  // namespace thresher::generational
