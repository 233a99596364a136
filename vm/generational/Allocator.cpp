#include "vm/generational/Allocator.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "vm/heap/Collector.h"
#include "vm/support/Fatal.h"

namespace thresher::generational {
namespace {

constexpr size_t wastedFraction = 16;  // the most of a span that its last, partial cell may take
// A span with less than this part free is passed over: its gaps would cost a cache miss each.
constexpr size_t leastFreeFraction = 4;
// So is one whose gaps are this short on average, while there is memory to spare: each costs as much as filling that.
constexpr size_t shortGapBytes = 512;
constexpr size_t spansAhead = 4;  // between the prefetch of a span's marks and its sweep
// A busy list has spans in reserve, so that threads seldom meet at the lock, and the next can be prefetched.
constexpr size_t mostSpareSpans = 6;
constexpr size_t refillsPerSpareSpan = 4;
// A still busier one has longer spans, since taking and sweeping one costs much the same whatever its length.
constexpr size_t refillsForLongSpans = 48;
constexpr size_t blocksInLongSpan = 4;
constexpr size_t blocksSweptPerSpanTaken = 512;
constexpr size_t fewestCellOffsets = 16;  // at which the cells of one size may start in their spans

// Spans of longer cells put a part of their waste first, which varies, so that they use different sets of the caches.
constexpr size_t marginsFor(size_t blocks, size_t cellBytes) {
  return cellBytes <= sizeclass::largestLinear ? 1 : 1 + (blocks * blockBytes % cellBytes / lineBytes);
}

constexpr size_t spanLength(size_t cellBytes) {
  size_t blocks = 1;
  while (blocks * blockBytes % cellBytes > blocks * blockBytes / wastedFraction ||
         blocks * blockBytes / cellBytes * marginsFor(blocks, cellBytes) < fewestCellOffsets)
    blocks++;
  return blocks;
}

size_t capacityOf(const Span& span) {
  return span.isLarge() ? 1 : static_cast<uint32_t>(span.bytes()) / span.cellBytes;
}

void zero(uintptr_t start, size_t bytes) { std::memset(reinterpret_cast<void*>(start), 0, bytes); }

// Only the lock's holder changes the figure.
void add(std::atomic<uint64_t>& figure, uint64_t amount) {
  figure.store(figure.load(std::memory_order_relaxed) + amount, std::memory_order_relaxed);
}

}  // namespace

void Allocator::prefetch(BlockIndex first) const {
  __builtin_prefetch(&space_.span(first));
  const uintptr_t start = space_.startOf(first);
  if (space_.factsAt(start).mayHaveMarks) space_.old.prefetch(start, start + blockBytes);
}

std::span<BlockFacts> Allocator::factsOf(const Span& span) const {
  return {&space_.factsAt(space_.startOf(span)), span.isLarge() ? 1 : span.length};
}

void Allocator::makeYoung(Span& span) {
  span.state = Span::State::Young;
  span.allocatedEnd = 0;
  for (BlockFacts& facts : factsOf(span)) {
    facts.isYoung = true;
    facts.mayHaveMarks = span.oldCells != 0;
  }
  youngSpans_.push_back(span.first);
}

Allocator::Taken Allocator::takeBlocks(BlockFacts facts, size_t length, size_t cellBytes, uint64_t limit) {
  const auto fits = [&] { return pool_.occupiedBytes() + (uint64_t{length} * blockBytes) <= limit; };
  if (!fits() || length > blocksSweptPerSpanTaken) sweepSome(SIZE_MAX);
  const BlockPool::Run run = fits() ? pool_.take(length) : BlockPool::Run{noBlock, 0};
  if (run.first == noBlock) return {};
  if (pool_.residentBytes() > limit) pool_.shrinkTo(limit - (limit / 64));

  const size_t margins = marginsFor(length, cellBytes);
  Span& span = space_.span(run.first);
  span = {.first = run.first,
          .length = static_cast<uint32_t>(length),
          .next = noBlock,
          .cellBytes = static_cast<uint16_t>(cellBytes),
          .margin = static_cast<uint16_t>(margins > 1 ? margins_() % margins * lineBytes : 0),
          .state = Span::State::Old,
          .isClean = run.dirty == 0};
  for (size_t block = run.first; block < run.first + length; block++) {
    space_.span(block).first = run.first;
    space_.factsAt(space_.startOf(block)) = facts;
  }
  facts.sizeClass == BlockFacts::packed ? packedInPause_.push_back(run.first) : makeYoung(span);
  return {&span, run.dirty * blockBytes};
}

Span* Allocator::takeSpan(CellKind kind, size_t sizeClass, size_t wantedBlocks, uint64_t limit) {
  sweepSome(blocksSweptPerSpanTaken);
  Shelf& shelf = shelfOf(kind, sizeClass);
  if (shelf.firstWithRoom == noBlock) {
    const size_t cellBytes = sizeclass::bytes(sizeClass);
    const size_t least = spanLength(cellBytes);
    // One live cell holds its whole span, so spans stay short in a tight heap.
    const size_t length = spareBytes_ == 0 ? least : std::max(least, wantedBlocks / least * least);
    const BlockFacts facts{kind, static_cast<uint8_t>(sizeClass)};
    Span* fresh = takeBlocks(facts, length, cellBytes, limit).span;
    if (fresh == nullptr && length > least) fresh = takeBlocks(facts, least, cellBytes, limit).span;
    // If that failed, it has finished the sweep.
    if (fresh != nullptr || shelf.firstWithRoom == noBlock) return fresh;
  }
  Span& span = space_.span(shelf.firstWithRoom);
  shelf.firstWithRoom = std::exchange(span.next, noBlock);
  span.isClean = false;
  makeYoung(span);
  return &span;
}

// Zeroes the span's gaps, and gives the list of them.
uintptr_t Allocator::linkGaps(const Span& span) const {
  const uintptr_t start = space_.firstCellOf(span);
  const uintptr_t end = start + span.allocatedEnd;
  uintptr_t head = 0;
  uintptr_t last = 0;
  const auto append = [&](uintptr_t from, uintptr_t to) {
    if (!span.isClean) zero(from, to - from);
    last == 0 ? void(head = from) : FreeLists::link(last, span.cellBytes, from);
    last = to - span.cellBytes;
  };
  span.oldCells == 0 ? append(start, end) : space_.old.forEachGap(start, end, span.cellBytes, append);
  FreeLists::link(last, span.cellBytes, 0);
  return head;
}

// Gives the first of a chain of up to `count` spans.
BlockIndex Allocator::reserve(size_t index, size_t count, size_t blocksEach, uint64_t limit) {
  BlockIndex first = noBlock;
  const std::scoped_lock guard(lock_);
  for (BlockIndex* link = &first; count > 0; count--) {
    Span* span = takeSpan(FreeLists::kindOf(index), index % FreeLists::perKind, blocksEach, limit);
    if (span == nullptr) break;
    *std::exchange(link, &span->next) = span->first;
    count -= std::min<size_t>(count, span->length) - 1;
  }
  return first;
}

bool Allocator::fill(FreeLists& lists, size_t index, uint64_t limit) {
  const size_t spare = std::min(lists.refills[index] / refillsPerSpareSpan, mostSpareSpans);
  const size_t blocksEach = lists.refills[index] >= refillsForLongSpans ? blocksInLongSpan : 1;
  BlockIndex first = lists.reserved[index] - 1;
  if (first == noBlock) first = reserve(index, 1 + spare, blocksEach, limit);
  if (first == noBlock) return false;
  Span& span = space_.span(first);
  if (span.next == noBlock && spare > 0) span.next = reserve(index, spare, blocksEach, limit);
  lists.reserved[index] = span.next + 1;
  lists.each[index].ahead = span.next == noBlock ? 0 : space_.startOf(span.next) - space_.startOf(span);
  if (span.next != noBlock) prefetch(span.next);

  span.allocatedEnd = capacityOf(span) * span.cellBytes;
  const uint64_t bytes = span.allocatedEnd - (span.oldCells * span.cellBytes);
  youngBytes_.fetch_add(bytes, std::memory_order_relaxed);
  lists.takenBytes += bytes;
  lists.each[index].head = linkGaps(span);
  if (lists.refills[index] != UINT8_MAX) lists.refills[index]++;
  return true;
}

uintptr_t Allocator::takeSharedCell(CellKind kind, size_t sizeClass, uint64_t limit) {
  for (BlockIndex& current = shelfOf(kind, sizeClass).current;;) {
    if (current != noBlock) {
      Span& span = space_.span(current);
      while (span.allocatedEnd + span.cellBytes <= span.bytes()) {
        const uintptr_t cell = space_.firstCellOf(span) + span.allocatedEnd;
        span.allocatedEnd += span.cellBytes;
        if (!space_.old.test(cell)) return cell;
      }
    }
    const Span* next = takeSpan(kind, sizeClass, 1, limit);
    if (next == nullptr) return 0;
    current = next->first;
  }
}

void* Allocator::takeCell(size_t bytes, CellKind kind, uint64_t limit) {
  std::unique_lock guard(lock_);
  uintptr_t cell = 0;
  size_t dirtyBytes = 0;
  if (bytes <= largestSharedCell) {
    const size_t sizeClass = sizeclass::of(bytes);
    cell = takeSharedCell(kind, sizeClass, limit);
    if (cell == 0) return nullptr;
    dirtyBytes = sizeclass::bytes(sizeClass);
    youngBytes_.fetch_add(dirtyBytes, std::memory_order_relaxed);
  } else {
    sweepSome(blocksSweptPerSpanTaken);
    const Taken taken = takeBlocks({kind, BlockFacts::large}, (bytes + blockBytes - 1) / blockBytes, 0, limit);
    if (taken.span == nullptr) return nullptr;
    taken.span->allocatedEnd = 1;
    cell = space_.startOf(*taken.span);
    dirtyBytes = taken.dirtyBytes;
    youngBytes_.fetch_add(taken.span->bytes(), std::memory_order_relaxed);
    add(largeBytes_, taken.span->bytes());
  }
  guard.unlock();
  zero(cell, dirtyBytes);
  return reinterpret_cast<void*>(cell);
}

uint64_t Allocator::bytesLeftIn(uintptr_t head) const {
  const Span& span = space_.span(space_.span(space_.blockOf(head)).first);
  const size_t oldCells = space_.old.count(head, space_.startOf(span) + span.bytes());
  return space_.firstCellOf(span) + span.allocatedEnd - head - (oldCells * span.cellBytes);
}

void Allocator::giveBack(uintptr_t head, uint64_t bytes) {
  const std::scoped_lock guard(lock_);
  Span& span = *space_.spanAround(head);
  span.allocatedEnd = head - space_.firstCellOf(span);
  youngBytes_.fetch_sub(bytes, std::memory_order_relaxed);
}

heap::Usage Allocator::usage() const {
  return {youngBytes(), oldBytes_.load(std::memory_order_relaxed), pool_.occupiedBytes(), pool_.residentBytes()};
}

void Allocator::forEachOldCell(FunctionRef<void(uintptr_t, size_t)> visit) {
  const std::scoped_lock guard(lock_);
  const uintptr_t end = space_.startOf(space_.blockCount());
  for (uintptr_t cell = space_.old.next(space_.startOf(0), end); cell != end;) {
    const size_t bytes =
        space_.isPacked(cell) ? space_.endOfPacked(cell) - cell : space_.spanAround(cell)->bytesPerCell();
    visit(cell, bytes);
    cell = space_.old.next(cell + bytes, end);
  }
}

void Allocator::forEachYoungRange(CellKind kind, FunctionRef<void(uintptr_t, uintptr_t)> visit) const {
  for (const BlockIndex first : youngSpans_) {
    if (space_.kindAt(space_.startOf(first)) != kind) continue;
    const Span& span = space_.span(first);
    const uintptr_t start = space_.firstCellOf(span);
    visit(start, start + (span.isLarge() ? span.bytes() : span.allocatedEnd));
  }
}

const Span* Allocator::takePackedSpan(bool mustBeEmpty) {
  const std::scoped_lock guard(lock_);
  if (!mustBeEmpty && !packedWithRoom_.empty()) {
    packedInPause_.push_back(packedWithRoom_.front());
    packedWithRoom_.pop_front();
    return &space_.span(packedInPause_.back());
  }
  if (pool_.occupiedBytes() + blockBytes > packingLimit_) return nullptr;
  const Span* span = takeBlocks({CellKind::Object, BlockFacts::packed}, 1, cellAlignment, heap::heapLimit()).span;
  if (span != nullptr) add(packedGapBytes_, blockBytes);
  return span;
}

void Allocator::givePackedSpanBack(Span& span) {
  const std::scoped_lock guard(lock_);
  packedWithRoom_.push_front(span.first);
}

void Allocator::spoilUnmarked() const {
  constexpr int pattern = 0xDB;
  for (const BlockIndex first : youngSpans_) {
    const Span& span = space_.span(first);
    const uintptr_t start = space_.firstCellOf(span);
    for (uintptr_t cell = start; cell < start + span.allocatedEnd; cell += span.bytesPerCell()) {
      if (space_.old.test(cell)) {
        VM_CHECK(space_.factsAt(cell).mayHaveMarks);
      } else {
        std::memset(reinterpret_cast<void*>(cell), pattern, span.bytesPerCell());
      }
    }
  }
}

bool Allocator::isWorthFilling(const Span& span) {
  const size_t capacity = capacityOf(span);
  const size_t freeCells = capacity - span.oldCells;
  if (freeCells == 0 || spareBytes_ == 0) return freeCells != 0;
  if (freeCells * leastFreeFraction < capacity) return false;
  const size_t freeBytes = freeCells * span.cellBytes;
  if (freeBytes >= span.oldRuns * shortGapBytes || passedBytes_ + freeBytes > spareBytes_) return true;
  passedBytes_ += freeBytes;
  return false;
}

void Allocator::sweep(Span& span, bool mayHaveMarks) {
  const uintptr_t start = space_.startOf(span);
  const uintptr_t end = start + (span.isLarge() ? Marks::bytesPerWord : span.bytes());
  const size_t cells = mayHaveMarks && space_.old.any(start, end) ? space_.old.count(start, end) : 0;
  add(oldBytes_, (uint64_t{cells} - span.oldCells) * span.bytesPerCell());
  // Marks are only added between whole traces, and only taken away by one.
  const bool hasChanged = std::exchange(span.oldCells, cells) != cells;
  span.state = cells == 0 ? Span::State::Free : Span::State::Old;
  if (cells == 0) return pool_.give(span.first, span.length);
  if (span.isLarge()) return;

  if (hasChanged) span.oldRuns = space_.old.countRuns(start, end, span.cellBytes);
  if (!isWorthFilling(span)) return;
  Shelf& shelf = shelfOf(space_.kindAt(start), sizeclass::of(span.cellBytes));
  span.next = noBlock;
  (shelf.firstWithRoom == noBlock ? shelf.firstWithRoom : space_.span(shelf.lastWithRoom).next) = span.first;
  shelf.lastWithRoom = span.first;
}

// Gives whether it is worth filling.
bool Allocator::sweepPacked(Span& span) {
  const uintptr_t start = space_.startOf(span);
  const size_t words = space_.lastWords.keepCellsOf(space_.old, start, start + blockBytes);
  const uint64_t added = (uint64_t{words} - std::exchange(span.oldCells, words)) * cellAlignment;
  add(oldBytes_, added);
  add(packedGapBytes_, -added - (words == 0 ? blockBytes : 0));
  span.state = words == 0 ? Span::State::Free : Span::State::Old;
  if (words == 0) pool_.give(span.first, 1);
  const size_t freeBytes = blockBytes - (words * cellAlignment);
  return words != 0 && freeBytes * (spareBytes_ == 0 ? wastedFraction : leastFreeFraction) >= blockBytes;
}

uint64_t Allocator::sweepYoung(uint64_t spareBytes) {
  const std::scoped_lock guard(lock_);
  spareBytes_ = spareBytes;
  // The spans that were just used may still be in the cache, so they go ahead of the others that have room.
  auto others = std::exchange(shelves_, {});
  uint64_t gaps = 0;
  for (size_t i = 0; i < youngSpans_.size(); i++) {
    if (i + spansAhead < youngSpans_.size()) prefetch(youngSpans_[i + spansAhead]);
    Span& span = space_.span(youngSpans_[i]);
    bool mayHaveMarks = false;
    for (BlockFacts& facts : factsOf(span)) {
      facts.isYoung = false;
      mayHaveMarks |= facts.mayHaveMarks;
    }
    if (span.allocatedEnd != 0) gaps += span.oldRuns;
    sweep(span, mayHaveMarks);
  }
  for (size_t kind = 0; kind < shelves_.size(); kind++) {
    for (size_t sizeClass = 0; sizeClass < sizeClasses; sizeClass++) {
      Shelf& shelf = shelves_[kind][sizeClass];
      const Shelf& rest = others[kind][sizeClass];
      if (rest.firstWithRoom == noBlock) continue;
      (shelf.firstWithRoom == noBlock ? shelf.firstWithRoom : space_.span(shelf.lastWithRoom).next) =
          rest.firstWithRoom;
      shelf.lastWithRoom = rest.lastWithRoom;
    }
  }
  for (const BlockIndex block : packedInPause_) sweepPacked(space_.span(block));
  packedInPause_.clear();
  youngSpans_.clear();
  youngBytes_ = 0;
  largeBytes_ = 0;
  return gaps;
}

void Allocator::beginSweep(uint64_t spareBytes) {
  const std::scoped_lock guard(lock_);
  std::swap(space_.old, space_.traced);
  shelves_ = {};
  packedWithRoom_.clear();
  sweepNext_ = 0;
  sweepEnd_ = space_.blockCount();
  spareBytes_ = spareBytes;
  passedBytes_ = 0;
}

// A span that is taken meanwhile has been swept, or is new. Either way it is young, and is passed over.
void Allocator::sweepSome(size_t blocks) {
  for (; sweepNext_ < sweepEnd_ && blocks > 0; sweepNext_++, blocks--) {
    Span& span = space_.span(sweepNext_);
    if (span.state != Span::State::Old) continue;
    const uintptr_t start = space_.startOf(span);
    space_.traced.clear(start, start + (span.isLarge() ? Marks::bytesPerWord : span.bytes()));
    if (!space_.isPacked(start)) {
      sweep(span);
    } else if (sweepPacked(span)) {
      packedWithRoom_.push_back(span.first);
    }
  }
}

void Allocator::finishSweep() {
  const std::scoped_lock guard(lock_);
  sweepSome(SIZE_MAX);
}

void Allocator::shrinkTo(uint64_t bytes) {
  const std::scoped_lock guard(lock_);
  pool_.shrinkTo(bytes);
}

}  // namespace thresher::generational
