#include "vm/generational/Evacuator.h"

#include <thread>

#include "vm/support/SpinWait.h"

namespace thresher::generational {

void pinAround(const Space& space, uintptr_t word) {
  const uintptr_t cell = space.findCell(word);
  if (cell != 0 && !space.old.test(cell) && space.factsAt(cell).holdsMovable())
    reinterpret_cast<Object*>(cell)->lockWord().setOld();
}

uintptr_t placeOf(const Space& space, uintptr_t cell) {
  return space.old.test(cell) || !space.factsAt(cell).holdsMovable() ? cell : Evacuator::awaitPlace(cell);
}

uintptr_t Evacuator::awaitPlace(uintptr_t cell) {
  constexpr unsigned spinsBeforeYielding = 100;
  auto& object = *reinterpret_cast<Object*>(cell);
  const auto& state = *object.address<std::atomic<uint32_t>>(Object::lockOffset());
  for (unsigned spins = 0;; spins++) {
    const uint32_t found = state.load(std::memory_order_acquire);
    if (found != moving) return found == moved ? reinterpret_cast<uintptr_t>(object.typeIfObject()) : cell;
    spins < spinsBeforeYielding ? spinWait() : std::this_thread::yield();
  }
}

// The next gap may be empty.
bool Evacuator::advance(Gap& gap, bool needsEmptySpan) {
  if (gap.end != gap.spanEnd) {
    gap.next = space_.endOfPacked(gap.end);
  } else if (const Span* span = allocator_.takePackedSpan(needsEmptySpan)) {
    gap.next = space_.startOf(*span);
    gap.spanEnd = gap.next + span->bytes();
  } else {
    return false;
  }
  gap.end = space_.old.next(gap.next, gap.spanEnd);
  return true;
}

uintptr_t Evacuator::takeRoomElsewhere(size_t bytes) {
  constexpr size_t largestSmall = 64;
  const bool overflows = bytes > largestSmall && gap_.end != gap_.spanEnd;
  Gap& gap = overflows ? overflow_ : gap_;
  while (!gap.fits(bytes)) {
    if (!advance(gap, overflows)) return 0;
  }
  return gap.take(bytes);
}

void Evacuator::finish() {
  for (Gap* gap : {&gap_, &overflow_}) {
    if (gap->next != gap->spanEnd) allocator_.givePackedSpanBack(*space_.spanAround(gap->next));
    *gap = {};
  }
}

}  // namespace thresher::generational
