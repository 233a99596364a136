// Hands out the unmarked cells of spans, and finds out after a collection which spans have room.
//
// Sweeping writes nothing in the heap: it counts a span's marks, and frees or lists it. A young collection sweeps the
// young spans in its pause. After a trace of the whole heap, each thread that comes for a span sweeps some of the rest.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <mutex>
#include <random>
#include <span>
#include <vector>

#include "vm/generational/BlockPool.h"
#include "vm/generational/Space.h"
#include "vm/heap/Statistics.h"
#include "vm/support/FunctionRef.h"

namespace thresher::generational {

class Allocator {
 public:
  // NOLINTNEXTLINE(bugprone-random-generator-seed): margins need only vary, and runs should be alike
  explicit Allocator(Space& space) : space_(space), pool_(space) {}

  // As in heap::Collector.
  void* takeCell(size_t bytes, CellKind kind, uint64_t limit);
  bool fill(FreeLists& lists, size_t index, uint64_t limit);
  void giveBack(uintptr_t head, uint64_t bytes);
  [[nodiscard]] uint64_t bytesLeftIn(uintptr_t head) const;
  [[nodiscard]] heap::Usage usage() const;
  [[nodiscard]] uint64_t youngBytes() const { return youngBytes_.load(std::memory_order_relaxed); }
  // Of those, the ones in large cells.
  [[nodiscard]] uint64_t largeBytes() const { return largeBytes_.load(std::memory_order_relaxed); }
  void forEachOldCell(FunctionRef<void(uintptr_t cell, size_t bytes)> visit);

  // In a pause. The part of each young span of that kind in which cells have been taken.
  void forEachYoungRange(CellKind kind, FunctionRef<void(uintptr_t start, uintptr_t end)> visit) const;
  // In a pause: lets it take empty packed spans while Usage::occupied is within the limit.
  void limitPacking(uint64_t limit) { packingLimit_ = limit; }
  // Any thread of a pause may call these. What lies between the span's old cells is free, and is not zeroed.
  const Span* takePackedSpan(bool mustBeEmpty);
  void givePackedSpanBack(Span& span);
  // The room in packed spans, which only a collection can fill.
  [[nodiscard]] uint64_t packedGapBytes() const { return packedGapBytes_.load(std::memory_order_relaxed); }
  // For the verifier, before `sweepYoung`: overwrites the young cells that have died or moved.
  void spoilUnmarked() const;

  // Until the next whole trace, sweeps leave up to `spareBytes` in short gaps unused. With 0, every gap is used.
  //
  // In a pause, once the young survivors are marked as old. Gives how many gaps have been filled since the last.
  uint64_t sweepYoung(uint64_t spareBytes);
  // In a pause, after that: only the traced cells stay old.
  void beginSweep(uint64_t spareBytes);
  // It must be called before the next pause.
  void finishSweep();
  void shrinkTo(uint64_t bytes);

 private:
  static constexpr size_t sizeClasses = sizeclass::of(largestSharedCell) + 1;

  // The spans of one kind and size of cell.
  struct Shelf {
    BlockIndex firstWithRoom = noBlock;
    BlockIndex lastWithRoom = noBlock;
    BlockIndex current = noBlock;  // that single cells are being taken from
  };
  struct Taken {
    Span* span;
    size_t dirtyBytes;  // at its start; the rest is zero
  };

  Shelf& shelfOf(CellKind kind, size_t sizeClass) { return shelves_[static_cast<size_t>(kind)][sizeClass]; }
  // Those in which cells may start.
  [[nodiscard]] std::span<BlockFacts> factsOf(const Span& span) const;
  void makeYoung(Span& span);
  Span* takeSpan(CellKind kind, size_t sizeClass, size_t wantedBlocks, uint64_t limit);
  Taken takeBlocks(BlockFacts facts, size_t length, size_t cellBytes, uint64_t limit);
  uintptr_t takeSharedCell(CellKind kind, size_t sizeClass, uint64_t limit);
  BlockIndex reserve(size_t index, size_t count, size_t blocksEach, uint64_t limit);
  [[nodiscard]] uintptr_t linkGaps(const Span& span) const;
  void prefetch(BlockIndex first) const;
  bool isWorthFilling(const Span& span);
  void sweep(Span& span, bool mayHaveMarks = true);
  bool sweepPacked(Span& span);
  void sweepSome(size_t blocks);

  Space& space_;
  std::mutex lock_;  // never held across a poll
  BlockPool pool_;
  std::array<std::array<Shelf, sizeClasses>, static_cast<size_t>(CellKind::Reference) + 1> shelves_{};
  std::vector<BlockIndex> youngSpans_;
  std::deque<BlockIndex> packedWithRoom_;
  std::vector<BlockIndex> packedInPause_;
  std::minstd_rand margins_;
  uint64_t packingLimit_ = 0;
  size_t sweepNext_ = 0;
  size_t sweepEnd_ = 0;
  uint64_t spareBytes_ = 0;
  uint64_t passedBytes_ = 0;  // in short gaps, since the last whole trace
  std::atomic<uint64_t> youngBytes_{0};
  std::atomic<uint64_t> largeBytes_{0};
  std::atomic<uint64_t> oldBytes_{0};
  std::atomic<uint64_t> packedGapBytes_{0};
};

}  // namespace thresher::generational
