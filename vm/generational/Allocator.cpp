#include "vm/generational/Allocator.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace thresher::generational {
namespace {

constexpr size_t wastedFraction = 16;  // the most of a span that its last, partial cell may take
// A span with less than this part free is passed over: its gaps would cost a cache miss each.
constexpr size_t leastFreeFraction = 4;
// A busy list gets several spans at a time, so that threads seldom meet at the lock.
constexpr size_t mostSpansPerList = 4;
constexpr size_t refillsPerExtraSpan = 8;
constexpr size_t blocksSweptPerSpanTaken = 512;

constexpr size_t spanLength(size_t cellBytes) {
  size_t blocks = 1;
  while (blocks * blockBytes % cellBytes > blocks * blockBytes / wastedFraction) blocks++;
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

Allocator::Taken Allocator::takeBlocks(CellKind kind, size_t length, size_t cellBytes, uint64_t limit) {
  const auto fits = [&] { return pool_.occupiedBytes() + (uint64_t{length} * blockBytes) <= limit; };
  if (!fits() || length > blocksSweptPerSpanTaken) sweepSome(SIZE_MAX);
  const BlockPool::Run run = fits() ? pool_.take(length) : BlockPool::Run{noBlock, 0};
  if (run.first == noBlock) return {};
  if (pool_.residentBytes() > limit) pool_.shrinkTo(limit - (limit / 64));

  Span& span = space_.span(run.first);
  span = {.first = run.first,
          .length = static_cast<uint32_t>(length),
          .next = noBlock,
          .cellBytes = static_cast<uint16_t>(cellBytes),
          .state = Span::State::Young};
  for (size_t block = run.first; block < run.first + length; block++) {
    space_.span(block).first = run.first;
    space_.kindAt(space_.startOf(block)) = kind;
  }
  youngSpans_.push_back(run.first);
  return {&span, run.dirty * blockBytes};
}

Allocator::Taken Allocator::takeSpan(CellKind kind, size_t sizeClass, uint64_t limit) {
  sweepSome(blocksSweptPerSpanTaken);
  Shelf& shelf = shelfOf(kind, sizeClass);
  if (shelf.firstWithRoom == noBlock) {
    const size_t cellBytes = sizeclass::bytes(sizeClass);
    const Taken taken = takeBlocks(kind, spanLength(cellBytes), cellBytes, limit);
    // If that failed, it has finished the sweep.
    if (taken.span != nullptr || shelf.firstWithRoom == noBlock) return taken;
  }
  Span& span = space_.span(shelf.firstWithRoom);
  shelf.firstWithRoom = std::exchange(span.next, noBlock);
  span.state = Span::State::Young;
  span.allocatedEnd = 0;
  youngSpans_.push_back(span.first);
  return {&span, span.bytes()};
}

// Zeroes the span's gaps, and appends them to the list from `head` to `last`.
void Allocator::linkGaps(const Taken& taken, uintptr_t& head, uintptr_t& last) const {
  const size_t cellBytes = taken.span->cellBytes;
  const uintptr_t start = space_.startOf(*taken.span);
  const uintptr_t end = start + taken.span->allocatedEnd;
  const auto append = [&](uintptr_t from, uintptr_t to) {
    last == 0 ? void(head = from) : FreeLists::link(last, cellBytes, from);
    last = to - cellBytes;
  };
  if (taken.span->oldCells == 0) {
    zero(start, taken.dirtyBytes);
    return append(start, end);
  }
  space_.old.forEachGap(start, end, cellBytes, [&](uintptr_t from, uintptr_t to) {
    zero(from, to - from);
    append(from, to);
  });
}

bool Allocator::fill(FreeLists& lists, size_t index, uint64_t limit) {
  const size_t cellBytes = FreeLists::cellBytes(index);
  const size_t wanted = std::min(1 + (lists.refills[index] / refillsPerExtraSpan), mostSpansPerList);
  std::array<Taken, mostSpansPerList> taken{};
  size_t count = 0;
  uint64_t bytes = 0;
  {
    const std::scoped_lock guard(lock_);
    for (; count < wanted && bytes < wanted * blockBytes; count++) {
      taken[count] = takeSpan(FreeLists::kindOf(index), index % FreeLists::perKind, limit);
      Span* span = taken[count].span;
      if (span == nullptr) break;
      if (count > 0) taken[count - 1].span->next = span->first;
      span->allocatedEnd = capacityOf(*span) * cellBytes;
      bytes += span->allocatedEnd - (span->oldCells * cellBytes);
    }
    add(youngBytes_, bytes);
  }
  if (count == 0) return false;
  uintptr_t last = 0;
  for (size_t i = 0; i < count; i++) linkGaps(taken[i], lists.heads[index], last);
  FreeLists::link(last, cellBytes, 0);
  lists.takenBytes += bytes;
  if (lists.refills[index] != UINT8_MAX) lists.refills[index]++;
  return true;
}

uintptr_t Allocator::takeSharedCell(CellKind kind, size_t sizeClass, uint64_t limit) {
  for (BlockIndex& current = shelfOf(kind, sizeClass).current;;) {
    if (current != noBlock) {
      Span& span = space_.span(current);
      while (span.allocatedEnd + span.cellBytes <= span.bytes()) {
        const uintptr_t cell = space_.startOf(span) + span.allocatedEnd;
        span.allocatedEnd += span.cellBytes;
        if (!space_.old.test(cell)) return cell;
      }
    }
    const Span* next = takeSpan(kind, sizeClass, limit).span;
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
    add(youngBytes_, dirtyBytes);
  } else {
    sweepSome(blocksSweptPerSpanTaken);
    const Taken taken = takeBlocks(kind, (bytes + blockBytes - 1) / blockBytes, 0, limit);
    if (taken.span == nullptr) return nullptr;
    taken.span->allocatedEnd = 1;
    cell = space_.startOf(*taken.span);
    dirtyBytes = taken.dirtyBytes;
    add(youngBytes_, taken.span->bytes());
    add(largeBytes_, taken.span->bytes());
  }
  guard.unlock();
  zero(cell, dirtyBytes);
  return reinterpret_cast<void*>(cell);
}

uint64_t Allocator::bytesLeftIn(uintptr_t head) const {
  uint64_t bytes = 0;
  for (const Span* span = &space_.span(space_.span(space_.blockOf(head)).first);;) {
    const uintptr_t start = space_.startOf(*span);
    bytes += start + span->allocatedEnd - head - (space_.old.count(head, start + span->bytes()) * span->cellBytes);
    if (span->next == noBlock) return bytes;
    span = &space_.span(span->next);
    head = space_.startOf(*span);
  }
}

void Allocator::giveBack(uintptr_t head, uint64_t bytes) {
  const std::scoped_lock guard(lock_);
  Span* span = space_.spanAround(head);
  span->allocatedEnd = head - space_.startOf(*span);
  while (span->next != noBlock) (span = &space_.span(span->next))->allocatedEnd = 0;
  add(youngBytes_, -bytes);
}

heap::Usage Allocator::usage() const {
  return {youngBytes(), oldBytes_.load(std::memory_order_relaxed), pool_.occupiedBytes(), pool_.residentBytes()};
}

void Allocator::forEachOldCell(FunctionRef<void(uintptr_t, size_t)> visit) {
  const std::scoped_lock guard(lock_);
  const uintptr_t end = space_.startOf(space_.blockCount());
  for (uintptr_t cell = space_.old.next(space_.startOf(0), end); cell != end;) {
    const size_t bytes = space_.spanAround(cell)->bytesPerCell();
    visit(cell, bytes);
    cell = space_.old.next(cell + bytes, end);
  }
}

void Allocator::sweep(Span& span) {
  const uintptr_t start = space_.startOf(span);
  const size_t cells = space_.old.count(start, start + (span.isLarge() ? Marks::bytesPerWord : span.bytes()));
  add(oldBytes_, (uint64_t{cells} - span.oldCells) * span.bytesPerCell());
  span.oldCells = cells;
  span.state = cells == 0 ? Span::State::Free : Span::State::Old;
  if (cells == 0) return pool_.give(span.first, span.length);

  const size_t capacity = capacityOf(span);
  if (cells == capacity || (!usesEveryGap_ && (capacity - cells) * leastFreeFraction < capacity)) return;
  Shelf& shelf = shelfOf(space_.kindAt(start), sizeclass::of(span.cellBytes));
  span.next = noBlock;
  (shelf.firstWithRoom == noBlock ? shelf.firstWithRoom : space_.span(shelf.lastWithRoom).next) = span.first;
  shelf.lastWithRoom = span.first;
}

void Allocator::sweepYoung() {
  const std::scoped_lock guard(lock_);
  // The spans that were just used may still be in the cache, so they go ahead of the others that have room.
  auto others = std::exchange(shelves_, {});
  for (const BlockIndex first : youngSpans_) sweep(space_.span(first));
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
  youngSpans_.clear();
  youngBytes_ = 0;
  largeBytes_ = 0;
}

void Allocator::beginSweep(bool isThorough) {
  const std::scoped_lock guard(lock_);
  std::swap(space_.old, space_.traced);
  shelves_ = {};
  sweepNext_ = 0;
  sweepEnd_ = space_.blockCount();
  usesEveryGap_ = isThorough;
}

// A span that is taken meanwhile has been swept, or is new. Either way it is young, and is passed over.
void Allocator::sweepSome(size_t blocks) {
  for (; sweepNext_ < sweepEnd_ && blocks > 0; sweepNext_++, blocks--) {
    Span& span = space_.span(sweepNext_);
    if (span.state != Span::State::Old) continue;
    const uintptr_t start = space_.startOf(span);
    space_.traced.clear(start, start + (span.isLarge() ? Marks::bytesPerWord : span.bytes()));
    sweep(span);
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
