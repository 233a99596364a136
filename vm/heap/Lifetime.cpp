// What a lifetime holds is listed in C++ memory, which changes only under the collector's lock. A dead lifetime's cells
// are kept from reuse, but not traced, until the service thread has run their destructors.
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
#include "vm/support/Pages.h"
#include "vm/support/Settings.h"

namespace thresher {
namespace {

// Open addressing, so that the collector can scan it as one array. Empty slots are null.
class CellSet {
 public:
  // False if it is there already.
  bool insert(void* cell) {
    if (2 * size_ >= slots_.size()) grow();
    void*& slot = slotFor(cell);
    if (slot != nullptr) return false;
    size_++;
    slot = cell;
    return true;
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

// A class file, and all that is made of it, takes about this many times the size of its class's and methods' cells.
constexpr uint64_t nativeBytesPerCellByte = 4;

// A compressed header must be able to name a class, so this looks for room below 4 GB.
void* mapMetadata(size_t bytes) {
  static uint64_t below = uint64_t{1} << 32;
  while (below > bytes) {
    void* wanted = compressesReferences() ? reinterpret_cast<void*>(below -= bytes) : nullptr;
    void* chunk = mmap(wanted, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (chunk == MAP_FAILED) break;
    if (wanted == nullptr || std::cmp_less_equal(reinterpret_cast<uintptr_t>(chunk) + bytes, compressedAddressLimit))
      return chunk;
    munmap(chunk, bytes);
  }
  return nullptr;
}

void* allocatePermanently(size_t bytes) {
  static std::mutex lock;
  static uintptr_t next = 0;
  static uintptr_t end = 0;
  bytes = alignUp(bytes, cellAlignment);
  const std::scoped_lock guard(lock);
  if (bytes > end - next) {
    const size_t size = alignUp(bytes, usualHugePage);
    void* chunk = mapMetadata(size);
    if (chunk == nullptr) return nullptr;
    if (settings.hugePages) preferHugePages(chunk, size);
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
  std::pmr::monotonic_buffer_resource arena{256};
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
  bool anyDied = false;  // while the tables are swept
  uint64_t metadataBytes = 0;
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
    heap::tenure(lifetime);
  });
  return lifetime;
}

void* Lifetime::allocate(size_t bytes, void (*destroy)(void*)) {
  if (!unloadable_) return allocatePermanently(bytes);
  void* cell = heap::allocateCell(bytes, CellKind::Scanned);
  if (cell == nullptr) return nullptr;
  heap::withoutCollection([&] {
    contents_->made.push_back({cell, destroy});
    all().metadataBytes += bytes * nativeBytesPerCellByte;
    heap::tenure(cell);
  });
  return cell;
}

std::pmr::memory_resource& Lifetime::arena() { return contents_->arena; }

void Lifetime::retain(const void* cell) {
  if (!heap::collector().contains(cell)) return;
  heap::withoutCollection([&] {
    if (contents_->retained.insert(const_cast<void*>(cell))) heap::tenure(cell);
  });
}

void Lifetime::forEachRetained(FunctionRef<void(const void*)> visit) const {
  for (const void* cell : contents_->retained.slots()) {
    if (cell != nullptr) visit(cell);
  }
}

bool Lifetime::anyDied() { return all().anyDied; }

namespace heap::lifetimes {

void beginTrace(FunctionRef<void(std::span<void* const>)> visit) {
  all().untraced.splice(all().untraced.end(), all().traced);  // of a trace that was abandoned
  visit(all().permanentContents.retained.slots());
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
  all().anyDied = false;
  for (const Lifetimes::List* list : {&all().dead, &all().beingDestroyed}) {
    for (const auto& contents : *list) {
      collector().preserve(contents.owner);
      for (const auto& made : contents.made) collector().preserve(made.cell);
    }
  }
}

void forEachHeld(FunctionRef<void(const void*)> visit) {
  const auto visitContents = [&](auto& contents) {
    for (const auto& made : contents.made) visit(made.cell);
    std::ranges::for_each(contents.retained.slots(), visit);
  };
  visitContents(all().permanentContents);
  std::ranges::for_each(all().untraced, visitContents);
  std::ranges::for_each(all().traced, visitContents);
}

uint64_t metadataBytes() { return all().metadataBytes; }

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
