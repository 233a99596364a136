// What a lifetime holds is listed in C++ memory, which changes only under Boehm's lock. A dead lifetime's cells are
// kept from reuse, but not traced, until the service thread has run their destructors.
#include "vm/heap/Lifetime.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstdint>
#include <list>
#include <mutex>
#include <span>
#include <vector>

#include "vm/heap/Collector.h"
#include "vm/support/Bits.h"

namespace thresher {
namespace {

// Open addressing, so that the collector can scan it as one array. Empty slots are null.
class CellSet {
 public:
  void insert(void* cell) {
    if (2 * size_ >= slots_.size()) grow();
    void*& slot = slotFor(cell);
    if (slot == nullptr) size_++;
    slot = cell;
  }
  std::span<void*> slots() { return slots_; }

 private:
  void*& slotFor(const void* cell) {
    constexpr uint64_t golden = 0x9E3779B97F4A7C15;
    for (size_t i = (reinterpret_cast<uintptr_t>(cell) * golden) >> 32;; i++) {
      void*& slot = slots_[i & (slots_.size() - 1)];
      if (slot == nullptr || slot == cell) return slot;
    }
  }

  void grow() {
    const std::vector<void*> old = std::exchange(slots_, std::vector<void*>(std::max<size_t>(8, 2 * slots_.size())));
    for (void* cell : old) {
      if (cell != nullptr) slotFor(cell) = cell;
    }
  }

  std::vector<void*> slots_;
  size_t size_ = 0;
};

// Every object begins with the address of its class. Boehm dismisses that quickly only if it lies outside the span of
// the heap's pieces, and malloc's arenas are mapped among those. So metadata asks for low addresses.
void* allocatePermanently(size_t bytes) {
  constexpr size_t chunkBytes = size_t{1} << 20;
  static std::mutex lock;
  static uintptr_t next = 0x20000000;
  static uintptr_t end = next;
  bytes = alignUp(bytes, alignof(std::max_align_t));
  const std::scoped_lock guard(lock);
  if (bytes > end - next) {
    const size_t size = alignUp(bytes, chunkBytes);
    void* chunk = mmap(reinterpret_cast<void*>(end), size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (chunk == MAP_FAILED) return nullptr;
    next = reinterpret_cast<uintptr_t>(chunk);
    end = next + size;
  }
  return reinterpret_cast<void*>(std::exchange(next, next + bytes));
}

}  // namespace

struct Lifetime::Contents {
  struct Made {
    void* cell;
    void (*destroy)(void*);
  };

  Lifetime* owner = nullptr;
  std::vector<Made> made;
  CellSet retained;
};

class Lifetimes {
 public:
  using List = std::list<Lifetime::Contents>;  // splicing allocates nothing

  Lifetimes() { permanent.contents_ = &permanentContents; }

  Lifetime permanent;
  Lifetime::Contents permanentContents;
  List untraced;  // between collections, all that live
  List traced;
  List dead;
  List beingDestroyed;
  bool anyDied = false;
};

namespace {

Lifetimes& all() {
  static Lifetimes& lifetimes = *new Lifetimes;
  return lifetimes;
}

// The first call allocates, so it must not be the collector's.
[[maybe_unused]] const Lifetimes& createdAtLoad = all();

}  // namespace

Lifetime& Lifetime::permanent() { return all().permanent; }

Lifetime* Lifetime::createUnloadable() {
  void* cell = heap::allocateCell(sizeof(Lifetime), CellKind::Scanned);
  if (cell == nullptr) return nullptr;
  auto* lifetime = new (cell) Lifetime;
  lifetime->unloadable_ = true;
  heap::withoutCollection([&] {
    lifetime->contents_ = &all().untraced.emplace_back();
    lifetime->contents_->owner = lifetime;
  });
  return lifetime;
}

void* Lifetime::allocate(size_t bytes, void (*destroy)(void*)) {
  if (!unloadable_) return allocatePermanently(bytes);
  void* cell = heap::allocateCell(bytes, CellKind::Scanned);
  if (cell != nullptr) heap::withoutCollection([&] { contents_->made.push_back({cell, destroy}); });
  return cell;
}

void Lifetime::retain(const void* cell) {
  if (cell == nullptr) return;
  heap::withoutCollection([&] {
    if (void* base = GC_base(const_cast<void*>(cell))) contents_->retained.insert(base);
  });
}

bool Lifetime::anyDied() { return all().anyDied; }

namespace heap::lifetimes {

void pushPermanent() {
  const std::span<void*> slots = all().permanentContents.retained.slots();
  GC_push_all(static_cast<void*>(slots.data()), static_cast<void*>(slots.data() + slots.size()));
}

bool trace() {
  Lifetimes::List& untraced = all().untraced;
  const size_t before = untraced.size();
  for (auto next = untraced.begin(); next != untraced.end();) {
    const auto contents = next++;
    if (!isLive(contents->owner)) continue;
    for (const auto& made : contents->made) traceFrom(made.cell);
    for (const void* cell : contents->retained.slots()) traceFrom(cell);
    all().traced.splice(all().traced.end(), untraced, contents);
  }
  // Passes alternate in direction, so that a chain of lifetimes needs few, whichever way it points.
  untraced.reverse();
  return untraced.size() != before;
}

void sweep() {
  Lifetimes& lists = all();
  lists.anyDied = !lists.untraced.empty();
  lists.dead.splice(lists.dead.end(), lists.untraced);
  lists.untraced.swap(lists.traced);
}

void preserveDead() {
  for (const Lifetimes::List* list : {&all().dead, &all().beingDestroyed}) {
    for (const auto& contents : *list) {
      GC_set_mark_bit(contents.owner);
      for (const auto& made : contents.made) GC_set_mark_bit(made.cell);
    }
  }
}

void destroyDead(FunctionRef<void()> first) {
  Lifetimes& lists = all();
  withoutCollection([&] { lists.beingDestroyed.swap(lists.dead); });
  first();
  for (const auto& contents : lists.beingDestroyed) {
    std::for_each(contents.made.rbegin(), contents.made.rend(), [](const auto& made) { made.destroy(made.cell); });
  }
  Lifetimes::List destroyed;
  withoutCollection([&] { destroyed.swap(lists.beingDestroyed); });
}

}  // namespace heap::lifetimes
}  // namespace thresher
