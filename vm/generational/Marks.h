// One bit for each place where a cell can start. The words of several such maps may alternate, so that one cache miss
// serves them all.
#pragma once

#include <algorithm>
#include <atomic>
#include <bit>
#include <climits>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "vm/objects/ReferenceSlot.h"

namespace thresher::generational {

constexpr size_t lineBytes = 64;  // of the cache, as far as prefetching goes

template <size_t interleavedMaps>
class MarkMap {
 public:
  using Word = uintptr_t;
  static constexpr size_t wordBits = sizeof(Word) * CHAR_BIT;
  static constexpr size_t bytesPerWord = wordBits * cellAlignment;  // of the heap
  static constexpr size_t heapBytesPerTableByte = bytesPerWord / (interleavedMaps * sizeof(Word));

  MarkMap() = default;
  MarkMap(uintptr_t table, uintptr_t heapStart, size_t which)
      : origin_(table + (which * sizeof(Word)) - (heapStart / heapBytesPerTableByte)) {}

  [[nodiscard]] bool test(uintptr_t cell) const { return (load(cell) & bitOf(cell)) != 0; }

  // False if it was set already. With `isShared`, other threads may be setting bits too.
  [[nodiscard]] bool trySet(uintptr_t cell, bool isShared) const {
    const Word before = load(cell);
    const Word bit = bitOf(cell);
    if ((before & bit) != 0) return false;
    if (isShared) return (wordOf(cell).fetch_or(bit, std::memory_order_relaxed) & bit) == 0;
    wordOf(cell).store(before | bit, std::memory_order_relaxed);
    return true;
  }
  void set(uintptr_t cell, bool isShared) const { static_cast<void>(trySet(cell, isShared)); }
  // For a cell that has just been written, in a span whose marks no other thread sets.
  void publish(uintptr_t cell) const { wordOf(cell).store(load(cell) | bitOf(cell), std::memory_order_release); }
  // As `test`. If the cell is marked, the caller sees all that was written before `publish`.
  [[nodiscard]] bool acquire(uintptr_t cell) const {
    return (wordOf(cell).load(std::memory_order_acquire) & bitOf(cell)) != 0;
  }

  // The first marked address in the range, or else its end.
  [[nodiscard]] uintptr_t next(uintptr_t from, uintptr_t end) const {
    for (; from < end; from = (from | (bytesPerWord - 1)) + 1) {
      if (const Word bits = load(from) >> indexOf(from); bits != 0)
        return std::min(end, from + (std::countr_zero(bits) * cellAlignment));
    }
    return end;
  }

  // The last marked address from `start`, a multiple of bytesPerWord, up to and including `from`; or else 0.
  [[nodiscard]] uintptr_t previous(uintptr_t start, uintptr_t from) const {
    for (; from >= start; from = (from & ~(bytesPerWord - 1)) - cellAlignment) {
      if (const Word bits = load(from) << (wordBits - 1 - indexOf(from)); bits != 0)
        return from - (std::countl_zero(bits) * cellAlignment);
    }
    return 0;
  }

  // In these, `end` is a multiple of bytesPerWord.
  [[nodiscard]] size_t count(uintptr_t from, uintptr_t end) const {
    size_t total = 0;
    for (; from < end; from = (from | (bytesPerWord - 1)) + 1) total += std::popcount(load(from) >> indexOf(from));
    return total;
  }
  [[nodiscard]] bool any(uintptr_t from, uintptr_t end) const {
    Word bits = 0;
    for (; from < end; from += bytesPerWord) bits |= load(from);
    return bits != 0;
  }
  // The runs of marked cells of that size. Large cells count one each.
  [[nodiscard]] size_t countRuns(uintptr_t from, uintptr_t end, size_t cellBytes) const {
    if (cellBytes >= bytesPerWord) return count(from, end);
    const size_t shift = indexOf(cellBytes);
    size_t total = 0;
    for (Word carry = 0; from < end; from += bytesPerWord) {
      const Word bits = load(from);
      total += std::popcount(bits & ~(bits << shift | carry));
      carry = bits >> (wordBits - shift);
    }
    return total;
  }
  void prefetch(uintptr_t from, uintptr_t end) const {
    for (; from < end; from += lineBytes * heapBytesPerTableByte) __builtin_prefetch(addressOf(from));
  }
  void clear(uintptr_t from, uintptr_t end) const {
    for (; from < end; from += bytesPerWord) {
      if (load(from) != 0) wordOf(from).store(0, std::memory_order_relaxed);
    }
  }

  // For a map of the cells' last words: forgets the cells that `starts` lacks, and gives how many words the others
  // take.
  template <class Starts>
  [[nodiscard]] size_t keepCellsOf(const Starts& starts, uintptr_t from, uintptr_t end) const {
    size_t total = 0;
    for (bool borrows = false; from < end; from += bytesPerWord) {
      // Subtracting a cell's first bit changes every bit up to its last.
      const Word lasts = load(from);
      const Word firsts = starts.load(from) + (borrows ? 1 : 0);
      const Word covered = lasts ^ (lasts - firsts);
      borrows = firsts > lasts;
      total += std::popcount(covered);
      if ((lasts & ~covered) != 0) wordOf(from).store(lasts & covered, std::memory_order_relaxed);
    }
    return total;
  }

  // Of cells of one size from `first` to `end`, with no mark just before them: visits each run of unmarked ones.
  template <class Visit>
  void forEachGap(uintptr_t first, uintptr_t end, size_t cellBytes, const Visit& visit) const {
    // A gap starts or ends wherever a cell and the one before it differ. The cell before the first counts as marked.
    const size_t back = cellBytes / bytesPerWord * bytesPerWord;
    const size_t shift = indexOf(cellBytes);
    const uintptr_t start = first - (first % bytesPerWord);
    uintptr_t gap = 0;
    Word carry = bitOf(first);
    for (uintptr_t at = start; at < end; at += bytesPerWord) {
      const Word earlier = at - start >= back ? load(at - back) : 0;
      Word edges = load(at) ^ (earlier << shift | carry);
      carry = earlier >> 1 >> (wordBits - 1 - shift);
      for (; edges != 0; edges &= edges - 1) {
        const uintptr_t edge = at + (std::countr_zero(edges) * cellAlignment);
        gap == 0 ? void(gap = edge) : visit(std::exchange(gap, 0), edge);
      }
    }
    if (gap != 0 && gap < end) visit(gap, end);
  }

 private:
  template <size_t>
  friend class MarkMap;

  static size_t indexOf(uintptr_t cell) { return cell / cellAlignment % wordBits; }
  static Word bitOf(uintptr_t cell) { return Word{1} << indexOf(cell); }
  [[nodiscard]] Word* addressOf(uintptr_t cell) const {
    return reinterpret_cast<Word*>(origin_ + (cell / bytesPerWord * interleavedMaps * sizeof(Word)));
  }
  [[nodiscard]] std::atomic_ref<Word> wordOf(uintptr_t cell) const { return std::atomic_ref(*addressOf(cell)); }
  [[nodiscard]] Word load(uintptr_t cell) const { return wordOf(cell).load(std::memory_order_relaxed); }

  uintptr_t origin_ = 0;  // where the word of address 0 would be
};

using Marks = MarkMap<2>;

}  // namespace thresher::generational
