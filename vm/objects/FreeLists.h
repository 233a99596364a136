// A thread's free lists of small cells, one for each kind and size class. Both engines pop cells inline.
//
// A list runs through the gaps between live cells. Its cells are zero, but for the first word of the last one in each
// gap, which says how far to skip. So allocation bumps through a gap with no test but for the list's end, and a list of
// an empty block costs no more to make than the zeroing.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <utility>

#include "vm/objects/ReferenceSlot.h"

namespace thresher {

enum class CellKind : uint8_t {
  Plain,      // holds nothing that needs keeping
  Object,     // an object whose class says where its references are
  Scanned,    // any word that is the address of a cell's start keeps that cell
  Reference,  // a java.lang.ref.Reference
};

// The sizes that cells are rounded up to: each multiple of their alignment, and then eight to each doubling. Those lie
// half a step from the round numbers, at which the rows of a matrix would all compete for a few sets of the caches.
namespace sizeclass {

constexpr size_t largestLinear = 512;
constexpr size_t linear = largestLinear / cellAlignment;
constexpr unsigned stepBits = 3;

constexpr size_t of(size_t bytes) {
  if (bytes <= largestLinear) return (bytes + cellAlignment - 1) / cellAlignment;
  const size_t doublings = std::bit_width((bytes - 1) / largestLinear) - 1;
  const size_t step = largestLinear << doublings >> stepBits;
  return linear + 1 + (doublings << stepBits) + ((bytes - (largestLinear << doublings) + (step / 2) - 1) / step);
}

constexpr size_t bytes(size_t sizeClass) {
  if (sizeClass <= linear) return sizeClass * cellAlignment;
  const size_t steps = sizeClass - linear - 1;
  const size_t power = largestLinear << (steps >> stepBits);
  const size_t step = power >> stepBits;
  return power + (steps % (1U << stepBits) * step) + (step / 2);
}

}  // namespace sizeclass

struct FreeLists {
  struct List {
    uintptr_t head;
    // The distance to the cells that will follow these. An allocation outside quick code prefetches one of those, which
    // makes them several times quicker to zero.
    uintptr_t ahead;
  };

  static constexpr size_t largestCell = sizeclass::bytes(sizeclass::of(4096));
  static constexpr size_t perKind = sizeclass::of(largestCell) + 1;
  static constexpr size_t count = (static_cast<size_t>(CellKind::Reference) + 1) * perKind;
  // The index of a list that is always empty, for what must take the slow path.
  static constexpr uint16_t none = 0;

  static constexpr uint16_t indexFor(CellKind kind, size_t bytes) {
    return bytes > largestCell ? none : (static_cast<size_t>(kind) * perKind) + sizeclass::of(bytes);
  }
  static constexpr CellKind kindOf(size_t index) { return static_cast<CellKind>(index / perKind); }
  static constexpr size_t cellBytes(size_t index) { return sizeclass::bytes(index % perKind); }

  // Makes `next`, or null, follow a cell.
  static void link(uintptr_t cell, size_t cellBytes, uintptr_t next) {
    *reinterpret_cast<uintptr_t*>(cell) = next - cell - cellBytes;
  }

  static uintptr_t next(uintptr_t cell, size_t cellBytes) {
    return cell + cellBytes + *reinterpret_cast<uintptr_t*>(cell);
  }

  // Null if the list is empty. The caller overwrites the cell's first word.
  void* pop(size_t index) {
    const uintptr_t cell = each[index].head;
    if (cell != 0) [[likely]] {
      each[index].head = next(cell, cellBytes(index));
      __builtin_prefetch(reinterpret_cast<void*>(cell + each[index].ahead), 0, 2);
    }
    return reinterpret_cast<void*>(cell);
  }

  // The same, for a continuation too. That has no lists of its own: it borrows its carrier's, one at a time.
  void* take(size_t index) {
    if (each[index].head == 0 && lender != nullptr) {
      each[index] = std::exchange(lender->each[index], {});
      lender->lent[index / bitsInWord] |= uintptr_t{1} << (index % bitsInWord);
    }
    return pop(index);
  }

  // The lists to fill when `take` fails, and to count allocation by.
  FreeLists& owner() { return lender != nullptr ? *lender : *this; }

  // Takes back all that is lent. Of each two lists, one is empty.
  void recall() {
    if (borrower != nullptr)
      forEachLent([&](size_t index) {
        if (borrower->each[index].head != 0) each[index] = std::exchange(borrower->each[index], {});
      });
  }

  // From now on only `next` borrows from these lists. It may be these themselves. It starts with those that other
  // borrowers have lately needed.
  void lendTo(FreeLists& next) {
    recall();
    if (borrower != nullptr) borrower->lender = nullptr;
    borrower = &next == this ? nullptr : &next;
    if (borrower == nullptr) return;
    next.lender = this;
    if (++loans == 0) lent = {};
    forEachLent([&](size_t index) { next.each[index] = std::exchange(each[index], {}); });
  }

  template <class Visit>
  void forEachLent(Visit visit) const {
    for (size_t word = 0; word < lent.size(); word++) {
      for (uintptr_t bits = lent[word]; bits != 0; bits &= bits - 1)
        visit((word * bitsInWord) + std::countr_zero(bits));
    }
  }

  static constexpr size_t bitsInWord = std::numeric_limits<uintptr_t>::digits;

  FreeLists* lender = nullptr;
  std::array<List, count> each{};
  // What the collector has set aside for each, in its own terms. A collection resets it to 0.
  std::array<uint32_t, count> reserved{};
  // How often each has been filled since the last collection, up to 255.
  std::array<uint8_t, count> refills{};
  // All that the thread has been given, less what it gave back.
  uint64_t takenBytes = 0;
  FreeLists* borrower = nullptr;
  std::array<uintptr_t, (count + bitsInWord - 1) / bitsInWord> lent{};
  uint8_t loans = 0;  // `lent` is cleared whenever this wraps
};

}  // namespace thresher
