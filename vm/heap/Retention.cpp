// Keeps dead blocks for the free lists that will need them again.
//
// Boehm frees a dead block with its header, and gives the next new block whichever header was freed last. That is slow,
// and in time it shuffles the headers, so that a collection's three walks over them miss the cache at every block. A
// block with one marked cell is not freed, and is swept when it is next needed. So a busy list gets one mark in about
// as many blocks as it will use.
#include <algorithm>
#include <array>
#include <atomic>
#include <set>
#include <utility>

#include "vm/heap/Collector.h"
#include "vm/support/Bits.h"

namespace thresher::heap::retention {
namespace {

// The mark costs the block one cell.
constexpr size_t largestCell = 128;
constexpr uint64_t leastBlocksPerCycle = 1024;
// This part of a list's blocks is freed all the same, for other lists to grow into.
constexpr uint64_t freedFraction = 8;
// Boehm does not say whether a block is dead, so one in this many is searched for marks. Prime, to miss patterns.
constexpr uint64_t blocksPerSample = 61;
constexpr uintptr_t regionBytes = uintptr_t{1} << 20;

// Counts of blocks.
struct Usage {
  std::atomic<uint64_t> taken{0};  // since the last collection
  uint64_t takenBefore = 0;        // in the cycle before
  uint64_t wanted = 0;
  uint64_t marked = 0;
  std::atomic<uint64_t> kept{0};  // those of the marked that were dead, as estimated
};

// But for `taken`, these change only on the thread that may collect.
std::array<Usage, FreeLists::count> usages;
auto& regions = *new std::set<uintptr_t>;

Usage& usageOf(int kind, size_t cellBytes) {
  for (const CellKind listed : {CellKind::Plain, CellKind::Scanned}) {
    if (kind == boehmKind(listed)) return usages[FreeLists::indexFor(listed, cellBytes)];
  }
  return usages[FreeLists::none];
}

bool isDead(const char* block, size_t cellBytes) {
  for (size_t offset = 0; offset + cellBytes <= blockBytes; offset += cellBytes) {
    if (isLive(block + offset)) return false;
  }
  return true;
}

void keepIfWanted(char* firstCell, size_t cellBytes, Usage& usage) {
  const uint64_t kept = usage.kept.load(std::memory_order_relaxed);
  if (kept >= usage.wanted) return;
  if (++usage.marked % blocksPerSample == 0 && isDead(firstCell, cellBytes))
    usage.kept.store(kept + blocksPerSample, std::memory_order_relaxed);
  GC_set_mark_bit(firstCell);
}

// Returns the next block to visit, which lies beyond a large cell: finding one's start from deep inside is slow.
uintptr_t visit(uintptr_t block) {
  auto* cell = static_cast<char*>(GC_base(reinterpret_cast<void*>(block)));
  if (cell == nullptr) return block + blockBytes;
  size_t cellBytes = 0;
  const int kind = GC_get_kind_and_size(cell, &cellBytes);
  keepIfWanted(cell, cellBytes, usageOf(kind, cellBytes));
  return alignUp(reinterpret_cast<uintptr_t>(cell) + cellBytes, blockBytes);
}

}  // namespace

void addPiece(const void* piece, size_t bytes) {
  const auto start = reinterpret_cast<uintptr_t>(piece);
  for (uintptr_t region = start / regionBytes; region <= (start + bytes - 1) / regionBytes; region++)
    regions.insert(region);
}

void countTaken(size_t index, uint64_t blocks) { usages[index].taken.fetch_add(blocks, std::memory_order_relaxed); }

void plan(bool mayKeep) {
  for (size_t index = 0; index < usages.size(); index++) {
    Usage& usage = usages[index];
    const uint64_t taken = usage.taken.exchange(0, std::memory_order_relaxed);
    const uint64_t steady = std::min(taken, std::exchange(usage.takenBefore, taken));
    const bool isWorthIt = steady >= leastBlocksPerCycle && FreeLists::cellBytes(index) <= largestCell;
    usage.wanted = mayKeep && isWorthIt ? steady - (steady / freedFraction) : 0;
    usage.marked = 0;
    usage.kept.store(0, std::memory_order_relaxed);
  }
}

void keepBlocks() {
  if (std::ranges::all_of(usages, [](const Usage& usage) { return usage.wanted == 0; })) return;
  uintptr_t block = 0;
  for (const uintptr_t region : regions) {
    block = std::max(block, region * regionBytes);
    while (block / regionBytes == region) block = visit(block);
  }
}

uint64_t idleBytes() {
  uint64_t blocks = 0;
  for (const Usage& usage : usages) {
    const uint64_t kept = usage.kept.load(std::memory_order_relaxed);
    blocks += kept - std::min(kept, usage.taken.load(std::memory_order_relaxed));
  }
  return blocks * blockBytes;
}

}  // namespace thresher::heap::retention
