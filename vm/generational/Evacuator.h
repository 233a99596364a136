// Moves the young objects that survive a collection to packed spans.
//
// A survivor is otherwise alone in its cache line, among cells of its own size, and cuts the nursery into gaps. Moved
// in the order of the trace, it lies beside the objects that it refers to. Each thread of a trace has an Evacuator.
//
// A thread claims an object by its lock word. An object that is locked, hashed or old stays where it is, so
// pinning one is setting its old bit. The class of one that has moved is replaced by its new address.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include "vm/generational/Allocator.h"
#include "vm/generational/Space.h"
#include "vm/objects/Class.h"

namespace thresher::generational {

// In a pause, before anything moves: pins the young object, if any, that the word points into.
void pinAround(const Space& space, uintptr_t word);
// Once nothing is moving: where the cell is now.
uintptr_t placeOf(const Space& space, uintptr_t cell);

class Evacuator {
 public:
  Evacuator(const Space& space, Allocator& allocator) : space_(space), allocator_(allocator) {}

  struct Outcome {
    uintptr_t place;
    bool isNew;  // this call has moved it. The caller must mark the copy, and then call `publish`
  };

  // Of an unmarked cell, in a heap whose references are as wide as `Bits`. With `isShared`, other threads may ask too.
  template <class Bits>
  [[gnu::always_inline]] Outcome evacuate(uintptr_t cell, bool mayMove, bool isShared) {
    const BlockFacts& facts = space_.factsAt(cell);
    if (!facts.holdsMovable()) return {cell, false};
    std::atomic<uint32_t>& state = stateOf<Bits>(cell);
    uint32_t found = state.load(std::memory_order_acquire);
    const bool isFree = found < lockword::oldBit && lockword::isThinAndUnlocked(found);
    if (!isFree || !mayMove || (isShared && !state.compare_exchange_strong(found, moving)))
      return {found < moved ? cell : awaitPlace(cell), false};

    const auto* type = static_cast<const Class*>(decodeReference(*reinterpret_cast<const Bits*>(cell)));
    const size_t bytes = facts.sizeClass * cellAlignment;
    const uintptr_t copy = type->references.isPinned ? 0 : takeRoom(bytes);
    if (copy == 0) {
      state.store(found | lockword::oldBit, std::memory_order_relaxed);
      return {cell, false};
    }
    for (size_t offset = 0; offset < bytes; offset += cellAlignment) {
      std::memcpy(reinterpret_cast<void*>(copy + offset), reinterpret_cast<void*>(cell + offset), cellAlignment);
      std::atomic_signal_fence(std::memory_order_seq_cst);  // or the loop would become a call
    }
    stateOf<Bits>(copy).store(found | lockword::oldBit, std::memory_order_relaxed);
    space_.lastWords.set(copy + bytes - cellAlignment, false);
    return {copy, true};
  }

  template <class Bits>
  static void publish(uintptr_t cell, uintptr_t copy) {
    *reinterpret_cast<Bits*>(cell) = encodeReference<Bits>(copy);
    stateOf<Bits>(cell).store(moved, std::memory_order_release);
  }

  // After a trace: gives back the spans that it has not filled.
  void finish();

 private:
  friend uintptr_t placeOf(const Space& space, uintptr_t cell);

  // No lock word has these values, since there are not so many monitors.
  static constexpr uint32_t moved = UINT32_MAX - 2;
  static constexpr uint32_t moving = UINT32_MAX;

  // Free memory, in a span that no other thread fills.
  struct Gap {
    [[nodiscard]] bool fits(size_t bytes) const { return end - next >= bytes; }
    uintptr_t take(size_t bytes) { return std::exchange(next, next + bytes); }

    uintptr_t next = 0;
    uintptr_t end = 0;
    uintptr_t spanEnd = 0;
  };

  template <class Bits>
  static std::atomic<uint32_t>& stateOf(uintptr_t cell) {
    return *reinterpret_cast<std::atomic<uint32_t>*>(cell + sizeof(Bits));
  }
  static uintptr_t awaitPlace(uintptr_t cell);

  // These give 0 if there is no room.
  uintptr_t takeRoom(size_t bytes) { return gap_.fits(bytes) ? gap_.take(bytes) : takeRoomElsewhere(bytes); }
  uintptr_t takeRoomElsewhere(size_t bytes);
  bool advance(Gap& gap, bool needsEmptySpan);

  const Space& space_;
  Allocator& allocator_;
  Gap gap_;
  Gap overflow_;  // for a larger object that does not fit, so that short gaps are not lost in the search for a long one
};

}  // namespace thresher::generational
