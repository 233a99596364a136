#include "vm/generational/Marker.h"

#include <algorithm>
#include <array>
#include <bit>

#include "vm/heap/Collector.h"
#include "vm/objects/Class.h"
#include "vm/objects/Library.h"
#include "vm/support/Fatal.h"

namespace thresher::generational {

using heap::Scope;

namespace {

constexpr Marker::Work sliceTag = 1;
constexpr Marker::Work cardTag = 2;
constexpr Marker::Work slotTag = 3;
constexpr Marker::Work tagMask = 3;
constexpr size_t sliceBytes = 4096;
// Cells wait this many turns between their prefetch and their scan.
constexpr size_t prefetchDistance = 16;
constexpr size_t cardsAhead = 4;

// Memory that is scanned whatever it holds, and that its owner may be writing without atomics.
template <class T>
[[gnu::no_sanitize("thread")]] T peek(uintptr_t address) {
  return *reinterpret_cast<const volatile T*>(address);
}

}  // namespace

// The marker's loops, for one width of reference and one kind of trace.
template <class Bits, Scope scope, bool evacuates>
class Scanner {
 public:
  explicit Scanner(Marker& marker)
      : marker_(marker), space_(marker.space_), old_(space_.old), traced_(space_.traced), mode_(marker.mode) {}

  [[gnu::always_inline]] void mark(uintptr_t cell) {
    if constexpr (scope == Scope::Whole) {
      if (old_.test(cell) && traced_.trySet(cell, mode_.isShared)) push(marker_.stack, cell);
    } else if (old_.trySet(cell, mode_.isShared)) {
      if (!mayHaveMarks(cell)) space_.mayHaveMarks(cell).store(true, std::memory_order_relaxed);
      if (mode_.shades) traced_.set(cell, mode_.isShared);
      push(marker_.stack, cell);
    } else {
      shade(cell);
    }
  }

  void markRange(uintptr_t start, uintptr_t end, bool isStack) {
    const auto markAround = [&](uintptr_t word) {
      if (!space_.contains(word)) return;
      if (const uintptr_t cell = space_.findCell(word)) mark(cell);
      // A loop in C++ may hold only the end of an array that something else keeps alive.
      if constexpr (evacuates) pinAround(space_, word - 1);
    };
    for (uintptr_t at = alignUp(start, sizeof(void*)); at + sizeof(void*) <= end; at += sizeof(void*)) {
      markAround(peek<uintptr_t>(at));
      if (isCompressed && isStack) {
        for (const uintptr_t half : {at, at + sizeof(Bits)}) markAround(decode(peek<Bits>(half)));
      }
    }
  }

  // Depth first, and in the order of the slots, so that an object is followed by what it refers to.
  bool drainInOrder(size_t quantum) {
    std::vector<Marker::Work>& stack = marker_.stack;
    for (size_t scanned = 0; !stack.empty() && scanned + sliced_ < quantum; scanned++) {
      const Marker::Work work = stack.back();
      stack.pop_back();
      if ((work & tagMask) == cardTag && stack.size() >= cardsAhead) prefetch(stack[stack.size() - cardsAhead]);
      scan(work);
    }
    return stack.empty();
  }

  bool drain(size_t quantum) {
    if (isMoving()) return drainInOrder(quantum);
    std::vector<Marker::Work>& stack = marker_.stack;
    std::array<Marker::Work, prefetchDistance> waiting{};
    size_t taken = 0;
    size_t scanned = 0;
    for (;; scan(waiting[scanned++ % prefetchDistance])) {
      while (taken - scanned < prefetchDistance && !stack.empty() && taken + sliced_ < quantum) {
        prefetch(stack.back());
        waiting[taken++ % prefetchDistance] = stack.back();
        stack.pop_back();
      }
      if (taken == scanned) return stack.empty();
    }
  }

 private:
  static constexpr bool isCompressed = sizeof(Bits) < sizeof(void*);

  static uintptr_t decode(Bits bits) { return reinterpret_cast<uintptr_t>(decodeReference(bits)); }
  static std::atomic_ref<Bits> bitsAt(uintptr_t slot) { return std::atomic_ref(*reinterpret_cast<Bits*>(slot)); }
  static uintptr_t referenceAt(uintptr_t slot, std::memory_order order = std::memory_order_relaxed) {
    return decode(bitsAt(slot).load(order));
  }
  static const Class& classOf(uintptr_t object) { return *reinterpret_cast<const Class*>(referenceAt(object)); }
  static lockword::Access lockWordOf(uintptr_t object) {
    return lockword::Access(*reinterpret_cast<std::atomic<uint32_t>*>(object + sizeof(Bits)));
  }
  static uintptr_t endOfArray(uintptr_t array) {
    return array + Array::dataOffset + (reinterpret_cast<Array*>(array)->length() * sizeof(Bits));
  }

  [[nodiscard]] bool mayHaveMarks(uintptr_t cell) const {
    return space_.mayHaveMarks(cell).load(std::memory_order_relaxed);
  }

  [[gnu::always_inline]] void prefetch(Marker::Work work) const {
    __builtin_prefetch(reinterpret_cast<void*>(work));
    if (scope == Scope::Whole || (work & tagMask) != cardTag) [[likely]]
      return;
    for (size_t offset = lineBytes; offset <= cardBytes; offset += lineBytes)
      __builtin_prefetch(reinterpret_cast<void*>(work + offset));
    space_.prefetchAround(work);
  }

  [[gnu::always_inline]] void push(std::vector<Marker::Work>& stack, uintptr_t cell) {
    if (space_.kindAt(cell) != CellKind::Plain) stack.push_back(cell);
  }

  [[gnu::always_inline]] void shade(uintptr_t cell) {
    if (mode_.shades && traced_.trySet(cell, mode_.isShared)) push(marker_.shaded, cell);
  }

  [[gnu::always_inline]] void follow(uintptr_t slot) {
    const uintptr_t cell = referenceAt(slot, evacuates ? std::memory_order_acquire : std::memory_order_relaxed);
    if (cell == 0) return;
    if (scope == Scope::Young && !space_.factsAt(cell).isYoung) return shade(cell);
    if constexpr (!evacuates) return mark(cell);
    __builtin_prefetch(reinterpret_cast<void*>(cell), 1);
    if (!isMoving() || mayHaveMarks(cell)) old_.prefetch(cell, cell + 1);
    marker_.stack.push_back(slot + slotTag);
  }

  // Two threads may have the same slot. One that sees the new address in it also sees the copy's mark. It may
  // miss that another has just marked the block's first cell, but that is a cell that cannot move.
  [[gnu::always_inline]] void evacuateFrom(uintptr_t slot) {
    const uintptr_t cell = referenceAt(slot, std::memory_order_acquire);
    if (mayHaveMarks(cell) && old_.test(cell)) return shade(cell);
    const auto [place, isNew] = marker_.evacuator.template evacuate<Bits>(cell, isMoving(), mode_.isShared);
    if (place == cell) return mark(cell);
    if (isNew) {
      // The next survivor of its size is often a little further on.
      __builtin_prefetch(reinterpret_cast<void*>(cell + (8 * lineBytes)), 1);
      __builtin_prefetch(reinterpret_cast<void*>(place + (8 * lineBytes)), 1);
      if (mode_.shades) traced_.set(place, mode_.isShared);
      old_.publish(place);
      Evacuator::publish<Bits>(cell, place);
    }
    bitsAt(slot).store(encodeReference<Bits>(place), std::memory_order_release);
    if (isNew && space_.kindAt(cell) != CellKind::Plain) scanFields(place);
  }

  [[nodiscard]] bool isMoving() const { return evacuates && mode_.evacuation == Marker::Evacuation::Moving; }

  // A word that may be the start of a cell.
  void followWord(uintptr_t word) {
    if (!space_.contains(word) || word % cellAlignment != 0) return;
    if (scope == Scope::Whole || space_.findCell(word) == word) mark(word);
  }

  // To evacuate, these two push the last slot first.
  void followAll(uintptr_t from, uintptr_t to) {
    while (from < to) follow(evacuates ? to -= sizeof(Bits) : std::exchange(from, from + sizeof(Bits)));
  }

  [[gnu::always_inline]] void followSlots(uintptr_t object, uint64_t slots) {
    while (slots != 0) {
      const size_t next = evacuates ? std::bit_width(slots) - 1 : std::countr_zero(slots);
      slots = evacuates ? slots ^ uint64_t{1} << next : slots & (slots - 1);
      follow(object + (next * sizeof(Bits)));
    }
  }

  [[gnu::always_inline]] void scan(Marker::Work work) {
    const Marker::Work tag = work & tagMask;
    if (evacuates && tag == slotTag) {
      evacuateFrom(work - slotTag);
    } else if (tag != 0) [[unlikely]] {
      tag == sliceTag ? scanSlice(work - sliceTag) : scanCard(work - cardTag);
    } else if (space_.kindAt(work) == CellKind::Scanned) [[unlikely]] {
      isMoving() ? marker_.postponed.push_back(work) : scanWords(work);
    } else {
      if constexpr (scope == Scope::Young) lockWordOf(work).setOld();
      scanFields(work);
    }
  }

  [[gnu::always_inline]] void scanFields(uintptr_t object) {
    const Class& type = classOf(object);
    // Unloadable classes are tenured, so only a whole trace needs to reach them.
    if (const auto address = reinterpret_cast<uintptr_t>(&type);
        (scope == Scope::Whole || mode_.shades) && space_.contains(address))
      mark(address);
    switch (type.references.shape) {
      case ReferenceMap::Shape::Small: return followSlots(object, type.references.slots);
      case ReferenceMap::Shape::Array: return scanArray(object);
      case ReferenceMap::Shape::Other: return scanOther(object, type);
    }
  }

  void scanArray(uintptr_t array) {
    const uintptr_t end = endOfArray(array);
    end - array > largestSharedCell ? scanSlice(array + Array::dataOffset) : followAll(array + Array::dataOffset, end);
  }

  // The rest goes on the stack first, where another thread can take it. Only the span's `first` is read, which does not
  // change while the array lives.
  [[gnu::noinline]] void scanSlice(uintptr_t from) {
    const uintptr_t end = endOfArray(space_.startOf(space_.span(space_.blockOf(from)).first));
    if (end - from > sliceBytes) marker_.stack.push_back(from + sliceBytes + sliceTag);
    followAll(from, std::min(end, from + sliceBytes));
    sliced_ += sliceBytes / cardBytes;
  }

  [[gnu::noinline]] void scanOther(uintptr_t address, const Class& type) {
    auto& object = *reinterpret_cast<Object*>(address);
    const ReferenceMap& map = type.references;
    uint64_t slots = map.slots;
    if (type.referenceKind != ReferenceKind::None && skipsReferent(object)) {
      slots &= ~(uint64_t{1} << (library::Reference_referent.offset / sizeof(Bits)));
      marker_.discovered.push_back(&object);
    }
    followSlots(address, slots);
    for (const uint32_t offset : map.beyondSlots) follow(address + offset);
    for (const uint32_t offset : map.addresses) followWord(peek<uintptr_t>(address + offset));
    if (&type != library::Class_class) return;
    // Reflection can make a mirror that stands for no class.
    if (const auto* mirrored = peek<const Class*>(address + library::Class_type.offset)) {
      for (const uint32_t offset : mirrored->references.statics) follow(address + offset);
    }
  }

  bool skipsReferent(Object& reference) const {
    if (!mode_.discovers) return false;
    const uintptr_t referent =
        referenceAt(reinterpret_cast<uintptr_t>(&reference) + library::Reference_referent.offset);
    if (referent == 0) return false;
    // Listing one whose referent is marked would be for nothing.
    const Marks& marks = scope == Scope::Whole || mode_.shades ? traced_ : old_;
    return !marks.test(referent) && heap::references::holdsWeakly(reference);
  }

  [[gnu::noinline]] void scanWords(uintptr_t cell) {
    const uintptr_t end = cell + space_.span(space_.span(space_.blockOf(cell)).first).bytesPerCell();
    for (uintptr_t at = cell; at < end; at += sizeof(void*)) followWord(peek<uintptr_t>(at));
  }

  // An instance that the card touches is scanned whole, and an array only as far as the card goes.
  [[gnu::noinline]] void scanCard(uintptr_t card) {
    const Span& span = *space_.spanAround(card);
    const uintptr_t end = card + cardBytes;
    const uintptr_t first = space_.cellAround(span, card);
    bool hasUntraced = false;
    for (uintptr_t object = old_.test(first) ? first : old_.next(card, end); object != end;
         object = old_.next(std::max(card, object + cellAlignment), end)) {
      if constexpr (evacuates) VM_CHECK(old_.acquire(object));
      if (mode_.shades && !traced_.test(object)) {
        hasUntraced = true;
      } else if (classOf(object).references.shape == ReferenceMap::Shape::Array) {
        followAll(std::max(card, object + Array::dataOffset), std::min(end, endOfArray(object)));
      } else {
        scanFields(object);
      }
    }
    if (hasUntraced) marker_.deferred.push_back(card + cardTag);
    sliced_ += cardBytes / cellAlignment / 4;
  }

  Marker& marker_;
  const Space& space_;
  const Marks old_;
  const Marks traced_;
  const Marker::Mode mode_;
  size_t sliced_ = 0;  // what slices and cards have cost, in cells
};

template <class Action>
auto Marker::withScanner(const Action& action) {
  const auto ofWidth = [&]<class Bits>(Bits /*width*/) {
    if (mode.scope == Scope::Whole) return action(Scanner<Bits, Scope::Whole, false>(*this));
    return mode.evacuation == Evacuation::None ? action(Scanner<Bits, Scope::Young, false>(*this))
                                               : action(Scanner<Bits, Scope::Young, true>(*this));
  };
  return compressesReferences() ? ofWidth(uint32_t{}) : ofWidth(uintptr_t{});
}

void Marker::mark(const void* cell) {
  const auto address = reinterpret_cast<uintptr_t>(cell);
  if (space_.contains(address)) withScanner([&](auto scanner) { scanner.mark(address); });
}

void Marker::markRange(const void* start, size_t bytes, bool isStack) {
  const auto from = reinterpret_cast<uintptr_t>(start);
  withScanner([&](auto scanner) { scanner.markRange(from, from + bytes, isStack); });
}

void Marker::takeDirtyCards() {
  using Cards = std::array<uint64_t, blockBytes / cardBytes / sizeof(uint64_t)>;
  const size_t blocks = space_.blockCount();
  auto* const table = reinterpret_cast<Cards*>(Space::cardOf(space_.startOf(0)));
  for (size_t block = 0; block < blocks; block++) {
    uint64_t any = 0;
    for (const uint64_t word : table[block]) any |= word;
    if (any == 0) continue;
    const uintptr_t start = space_.startOf(block);
    const Span* span = space_.spanAround(start);
    if (span != nullptr && span->oldCells != 0 &&
        (space_.kindAt(start) == CellKind::Object || space_.kindAt(start) == CellKind::Reference)) {
      for (uintptr_t card = start; card < start + blockBytes; card += cardBytes) {
        if (*Space::cardOf(card) != 0) stack.push_back(card + cardTag);
      }
    }
    table[block] = {};
  }
}

bool Marker::drain(size_t quantum) {
  return withScanner([&](auto scanner) { return scanner.drain(quantum); });
}

void Marker::absorb(Marker& other) {
  const auto move = [](auto& from, auto& to) {
    to.insert(to.end(), from.begin(), from.end());
    from.clear();
  };
  move(other.stack, stack);
  move(other.shaded, shaded);
  move(other.deferred, deferred);
  move(other.postponed, postponed);
  move(other.discovered, discovered);
}

}  // namespace thresher::generational
