// The collector is conservative: all that is held must survive, but only most of what is not must die.
#include <algorithm>
#include <array>
#include <limits>
#include <set>

#include "test/unit/Catch.h"
#include "test/unit/HeapSupport.h"
#include "test/unit/Registers.h"
#include "vm/heap/Lifetime.h"
#include "vm/heap/References.h"
#include "vm/heap/Roots.h"
#include "vm/natives/Handles.h"
#include "vm/objects/Class.h"
#include "vm/objects/Library.h"
#include "vm/safepoints/Event.h"

namespace thresher::test {
namespace {

constexpr size_t many = 1000;
constexpr size_t most = 950;

// Watches cells without keeping them.
class Watch {
 public:
  Object* add(void* cell) {
    handles_.push_back(newWeakHandle(static_cast<Object*>(cell)));
    return static_cast<Object*>(cell);
  }
  [[nodiscard]] size_t dead() const {
    size_t count = 0;
    onThread([&](Thread& thread) {
      count = std::ranges::count_if(handles_, [&](Handle handle) { return decodeHandle(thread, handle) == nullptr; });
    });
    return count;
  }

 private:
  std::vector<Handle> handles_;
};

void repeatElsewhere(FunctionRef<void()> step) {
  onThread([&](Thread& /*thread*/) {
    for (size_t i = 0; i < many; i++) step();
  });
}

Object* holding(void* cell, CellKind kind = CellKind::Scanned) {
  Object* holder = newCell(32, kind);
  holder->set(sizeof(void*), cell);
  return holder;
}

// Leaves the cells on the stack, beyond the reach of the few frames that lead to the collector's.
[[gnu::noinline]] void litterStack(const RootVector<Object*>& cells) {
  constexpr size_t gap = 768 / sizeof(void*);
  std::array<Object* volatile, many + gap> words{};
  std::ranges::copy(cells, words.begin());
}

TEST_CASE("What a finished call left on the stack is not kept by the collector's own frames", "[heap]") {
  startHeap();
  RootVector<Object*> roots;
  Watch left;
  repeatElsewhere([&] { roots.push_back(left.add(newCell())); });
  litterStack(roots);
  std::ranges::fill(roots, nullptr);
  heap::collect();
  CHECK(left.dead() >= many - 10);
}

TEST_CASE("Scanned cells keep what they point to, and plain cells do not", "[heap]") {
  startHeap();
  RootVector<Object*> roots;
  Watch kept, underPlain, interior;
  repeatElsewhere([&] {
    roots.push_back(holding(kept.add(newCell())));
    roots.push_back(holding(underPlain.add(newCell()), CellKind::Plain));
    roots.push_back(holding(interior.add(newCell())->address<char>(16)));
  });
  heap::collect();
  CHECK(kept.dead() == 0);
  CHECK(underPlain.dead() >= most);
  CHECK(interior.dead() >= most);
  roots = RootVector<Object*>();
  heap::collect();
  CHECK(kept.dead() >= most);
}

TEST_CASE("A context's value stack and handles are roots", "[heap]") {
  startHeap();
  Watch held, dropped;
  Thread& thread = attachThread(false);
  thread.mutator.startRunning();
  repeatElsewhere([&] {
    *thread.valueTop++ = toSlot(held.add(newCell())->address<char>(16));
    newLocalHandle(thread, held.add(newCell()));
    newGlobalHandle(held.add(newCell()));
    deleteHandle(thread, newLocalHandle(thread, dropped.add(newCell())));
    deleteHandle(thread, newGlobalHandle(dropped.add(newCell())));
  });
  heap::collect();
  CHECK(thread.localCount == many);
  CHECK(held.dead() == 0);
  CHECK(dropped.dead() >= 2 * most);
  detachThread(thread);
}

// What a thread is doing when a collection comes.
enum class Occupation : uint8_t { Polling, InNative, Collecting, Blocked };

// How many cells die in a collection while a thread holds their addresses, times `scale`, in registers.
size_t deadWhileHeld(Occupation occupation, Width width, double scale) {
  Watch watch;
  Numbers addresses{};
  onThread([&](Thread& /*thread*/) {
    for (size_t i = 0; i < heldNumbers(width); i++) {
      addresses[i] = static_cast<double>(reinterpret_cast<uintptr_t>(watch.add(newCell())));
    }
    // What stays behind in this stack, which the next thread inherits, and in the collector's lists is then of other
    // cells.
    for (size_t i = 0; i < many; i++) newGlobalHandle(newCell());
  });
  std::atomic<bool> waiting{false};
  Numbers returned{};
  onThreads(occupation == Occupation::Collecting ? 1 : 2, [&](Thread& thread, int index) {
    if (index == 1) {
      while (!waiting) std::this_thread::yield();
      heap::collect();
      waiting = false;
      return;
    }
    const auto wait = [&] {
      for (waiting = true; waiting;) occupation == Occupation::Polling ? thread.poll() : std::this_thread::yield();
    };
    returned = holdAcross(width, addresses, scale, [&] {
      if (occupation == Occupation::Polling) wait();
      if (occupation == Occupation::InNative) thread.callNative(wait);
      if (occupation == Occupation::Collecting) heap::collect();
      if (occupation == Occupation::Blocked) whileBlocked(wait);
    });
  });
  CHECK(returned == addresses);
  return watch.dead();
}

TEST_CASE("A reference in a vector or floating-point register keeps its cell", "[heap]") {
  startHeap();
  for (const Occupation occupation :
       {Occupation::Polling, Occupation::InNative, Occupation::Collecting, Occupation::Blocked}) {
    for (const Width width : {Width::Scalar, Width::Vector}) {
      CAPTURE(occupation, width);
      CHECK(deadWhileHeld(occupation, width, std::numeric_limits<double>::denorm_min()) == 0);
      // Nothing else keeps them.
      CHECK(deadWhileHeld(occupation, width, 1) >= heldNumbers(width) - 2);
    }
  }
}

TEST_CASE("Free lists give each cell once, cleared, across collections", "[heap]") {
  startHeap();
  constexpr size_t bytes = 48;
  std::atomic<size_t> faults{0};
  const uint64_t collectionsBefore = heap::statistics().collections();
  onThreads(4, [&](Thread& thread, int index) {
    const CellKind kind = index % 2 == 0 ? CellKind::Plain : CellKind::Scanned;
    const size_t list = FreeLists::indexFor(kind, bytes);
    std::array<uintptr_t*, 256> recent{};
    const auto tag = [&](size_t i) { return ~(((i % recent.size()) * 4) + index); };
    for (size_t i = 0; i < 600'000; i++) {
      auto* cell = static_cast<uintptr_t*>(thread.freeLists.pop(list));
      if (cell == nullptr) cell = static_cast<uintptr_t*>(heap::allocateCell(thread.freeLists, bytes, kind));
      if (cell == nullptr) return void(faults++);
      uintptr_t* old = std::exchange(recent[i % recent.size()], cell);
      if (cell[1] != 0 || cell[2] != 0 || (old != nullptr && old[1] != tag(i))) faults++;
      cell[0] = cell[1] = cell[2] = tag(i);
    }
  });
  CHECK(faults == 0);
  CHECK(heap::statistics().collections() > collectionsBefore);
}

TEST_CASE("The heap fills up to its limit, again and again", "[heap]") {
  startHeap();
  for (const size_t bytes : {200, 20'000, 3'000'000, 200, 40'000'000}) {
    size_t total = 0;
    bool overdrew = false;
    onThread([&](Thread& /*thread*/) {
      RootVector<Object*> held;
      for (Object* cell; (cell = newCell(bytes, CellKind::Plain)) != nullptr; total += bytes) held.push_back(cell);
      const heap::EmergencyAllocation emergency;
      overdrew = newCell(10'000) != nullptr;
    });
    CAPTURE(bytes);
    CHECK(total > heapLimit / 2);
    CHECK(total <= heapLimit);
    CHECK(overdrew);
  }
  CHECK(newCell(heapLimit + 1) == nullptr);
}

TEST_CASE("A growing heap touches little more than it commits", "[heap]") {
  constexpr size_t cellBytes = 16'000;
  constexpr size_t regionBytes = size_t{1} << 16;
  startHeap(heapLimit * 4);
  std::set<uintptr_t> regions;
  uint64_t mostCommitted = 0;
  onThread([&](Thread& /*thread*/) {
    RootVector<Object*> held;
    while (heap::statistics().collections() < 24) {
      Object* cell = newCell(cellBytes, CellKind::Plain);
      const heap::Statistics now = heap::statistics();
      if (held.size() * cellBytes < now.collections() << 20) held.push_back(cell);
      regions.insert(reinterpret_cast<uintptr_t>(cell) / regionBytes);
      mostCommitted = std::max(mostCommitted, now.now.committed);
    }
  });
  CHECK(regions.size() * regionBytes > mostCommitted / 2);
  CHECK(regions.size() * regionBytes < mostCommitted + (mostCommitted / 4));
}

TEST_CASE("The rows of a matrix start at many offsets in a page") {
  startHeap();
  const size_t rowBytes = GENERATE(1040, 4016, 7900, 8016, 8208);
  std::set<uintptr_t> lines;
  onThread([&](Thread& /*thread*/) {
    for (int row = 0; row < 500; row++)
      lines.insert(reinterpret_cast<uintptr_t>(newCell(rowBytes, CellKind::Plain)) % 4096 / 64);
  });
  CHECK(lines.size() >= 12);
}

TEST_CASE("A weak table's entries live while their keys do", "[heap]") {
  struct Ephemerons final : heap::WeakTable {
    bool trace() override {
      bool found = false;
      for (const auto& [key, value] : entries) {
        if (!heap::isLive(key) || heap::isLive(value)) continue;
        heap::traceFrom(value);
        found = true;
      }
      return found;
    }
    void sweep() override {
      std::erase_if(entries, [](const auto& entry) { return !heap::isLive(entry.first); });
    }
    void release() override { released.give(); }

    std::vector<std::pair<Object*, Object*>> entries;
    Event released;
  };
  startHeap();
  auto& table = *new Ephemerons;
  heap::addWeakTable(table);
  RootVector<Object*> key{newCell()};
  Watch chained, orphaned;
  Object* last = key[0];
  repeatElsewhere([&] {
    Object* next = chained.add(newCell());
    table.entries.insert(table.entries.begin(), {std::exchange(last, next), holding(next)});
    table.entries.emplace_back(newCell(), orphaned.add(newCell()));
    heap::tenure(table.entries.front().second);
  });
  heap::collect();
  CHECK(chained.dead() == 0);
  CHECK(orphaned.dead() >= most);
  CHECK(table.entries.size() <= (2 * many) - most);
  CHECK(table.released.take());
}

TEST_CASE("A mortal lifetime lives and dies as one", "[heap]") {
  static std::atomic<size_t> destroyed;
  static Event mostDestroyed;
  struct Metadata {
    ~Metadata() {
      if (++destroyed == 2 * most) mostDestroyed.give();
    }
    Lifetime* lifetime;
  };
  startHeap();
  RootVector<Metadata*> roots;
  Watch siblings, retained, permanent;
  repeatElsewhere([&] {
    Lifetime* lifetime = Lifetime::createUnloadable();
    roots.push_back(lifetime->make<Metadata>(0, lifetime));
    siblings.add(lifetime->make<Metadata>(64, lifetime));
    lifetime->retain(holding(retained.add(newCell())));
    Lifetime::permanent().retain(permanent.add(newCell()));
  });
  heap::collect();
  CHECK(siblings.dead() + retained.dead() + destroyed == 0);
  roots = RootVector<Metadata*>();
  heap::collect();
  REQUIRE(siblings.dead() >= most);
  CHECK(retained.dead() >= most);
  CHECK(permanent.dead() == 0);
  CHECK(mostDestroyed.take());
}

TEST_CASE("References are cleared in the order of their strengths", "[heap]") {
  using namespace library;
  startHeap();
  Reference_referent.offset = 16;
  Reference_queue.offset = 24;
  Reference_next.offset = 32;
  Reference_discovered.offset = 40;
  SoftReference_timestamp.offset = 48;
  SoftReference_clock.offset = 16;
  SoftReference_class = new Class;
  RootVector<Object*> roots{SoftReference_class->mirror = newCell()};
  Lifetime::permanent().retain(roots[0]);
  heap::enableReferences();

  auto& types = *Lifetime::permanent().make<std::array<Class, 5>>(0);
  const auto refer = [&](ReferenceKind kind, Object* referent) {
    Class& type = types[static_cast<size_t>(kind)];
    type.referenceKind = kind;
    type.references.shape = ReferenceMap::Shape::Other;
    for (const uint32_t offset : {16, 24, 32, 40}) type.references.slots |= uint64_t{1} << (offset / referenceSize());
    Object* reference = Object::inCell(newCell(56, CellKind::Reference), type);
    Reference_referent.set(*reference, referent);
    Reference_queue.set(*reference, roots[0]);
    SoftReference_timestamp.set(*reference, SoftReference_clock.get(*roots[0]));
    roots.push_back(reference);
  };
  const auto collectPending = [] {
    heap::collect();
    std::multiset<ReferenceKind> kinds;
    onThread([&](Thread& /*thread*/) {
      for (Object* next = heap::takePendingReferences(); next != nullptr;) {
        Object& reference = *std::exchange(next, Reference_discovered.get(*next));
        Reference_discovered.set(reference, nullptr);
        // Only a final reference still has its referent.
        const ReferenceKind kind = reference.type().referenceKind;
        if ((Reference_referent.get(reference) != nullptr) == (kind == ReferenceKind::Final)) kinds.insert(kind);
        Reference_referent.set(reference, nullptr);
      }
    });
    return kinds;
  };

  Watch soft, underFinalizable;
  repeatElsewhere([&] {
    Object* finalizable = holding(underFinalizable.add(newCell()));
    for (const auto kind : {ReferenceKind::Weak, ReferenceKind::Final, ReferenceKind::Phantom})
      refer(kind, finalizable);
    refer(ReferenceKind::Soft, soft.add(newCell()));
    refer(ReferenceKind::Weak, roots[0]);
  });

  const auto first = collectPending();
  CHECK(first.count(ReferenceKind::Final) >= most);
  CHECK(first.count(ReferenceKind::Weak) == first.count(ReferenceKind::Final));
  CHECK(first.count(ReferenceKind::Phantom) == 0);
  CHECK(underFinalizable.dead() == 0);

  CHECK(collectPending().count(ReferenceKind::Phantom) >= most);
  CHECK(soft.dead() == 0);

  CHECK(newCell(heapLimit - 100) == nullptr);
  CHECK(soft.dead() >= most);
}

TEST_CASE("Stores narrow, and loads widen") {
  uint64_t place = 0;
  const auto roundTrip = [&](BasicType type, int32_t value) {
    storeValue(&place, type, toSlot(value));
    return fromSlot<int32_t>(loadValue(&place, type, true));
  };
  CHECK(roundTrip(BasicType::Boolean, 2) == 0);
  CHECK(roundTrip(BasicType::Byte, 0x180) == -128);
  CHECK(roundTrip(BasicType::Char, -1) == 0xFFFF);
  CHECK(roundTrip(BasicType::Short, 0x1FFFF) == -1);
}

}  // namespace
}  // namespace thresher::test
