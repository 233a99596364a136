// Boehm's marker cannot be restarted once it has finished, so what lives only conditionally is traced by a small one of
// our own.
//
// Boehm sweeps lazily, so a stale word on a stack can mark a Reference that died in an earlier collection, whose
// fields dangle. The cell's last word therefore holds a stamp: the number of the last collection that it outlived.
#include "vm/boehm/Marking.h"

#include <array>
#include <atomic>
#include <mutex>
#include <span>
#include <vector>

#include "vm/boehm/Boehm.h"
#include "vm/heap/Collector.h"
#include "vm/objects/Library.h"

namespace thresher::boehm {
namespace {

std::array<int, static_cast<size_t>(CellKind::Reference) + 1> kinds;

// A free cell's stamp is zero, which no collection or its predecessor has.
std::atomic<uintptr_t> collection{1};
bool discovering = false;
std::mutex discoveredLock;
auto& discovered = *new std::vector<Object*>;
auto& markStack = *new std::vector<void*>;  // cells that are marked and not yet scanned

std::span<void*> wordsOf(void* cell) { return {static_cast<void**>(cell), GC_size(cell) / sizeof(void*)}; }

std::atomic_ref<uintptr_t> stampOf(std::span<void*> words) {
  return std::atomic_ref(*reinterpret_cast<uintptr_t*>(&words.back()));
}

// Visits what a marked Reference holds strongly. Markers run this in parallel, and perhaps twice for one cell.
void scanReference(void* cell, FunctionRef<void(void* word)> visit) {
  const std::span<void*> words = wordsOf(cell);
  const uintptr_t now = collection.load(std::memory_order_relaxed);
  uintptr_t stamp = now - 1;
  if (!stampOf(words).compare_exchange_strong(stamp, now) && stamp != now) return;

  Object& reference = *static_cast<Object*>(cell);
  void** skipped = nullptr;
  if (discovering && heap::references::holdsWeakly(reference)) {
    skipped = reference.address<void*>(library::Reference_referent.offset);
    const std::scoped_lock guard(discoveredLock);
    discovered.push_back(&reference);
  }
  for (void*& word : words.first(words.size() - 1)) {
    if (&word != skipped) visit(word);
  }
}

GC_ms_entry* markReference(GC_word* cell, GC_ms_entry* top, GC_ms_entry* limit, GC_word /*environment*/) {
  scanReference(cell, [&](void* word) {
    if (mayBeInHeap(word)) top = GC_mark_and_push(word, top, limit, reinterpret_cast<void**>(cell));
  });
  return top;
}

void mark(void* word) {
  if (!mayBeInHeap(word) || GC_base(word) != word || GC_is_marked(word) != 0) return;
  GC_set_mark_bit(word);
  markStack.push_back(word);
}

void GC_CALLBACK pushRoots() {
  heap::lifetimes::beginTrace([](std::span<void* const> cells) {
    auto** first = const_cast<void**>(cells.data());
    GC_push_all(static_cast<void*>(first), static_cast<void*>(first + cells.size()));
  });
  heap::roots::forEachRange([](const void* start, size_t bytes, bool /*isStack*/) {
    char* first = static_cast<char*>(const_cast<void*>(start));
    GC_push_all_eager(first, first + bytes);
  });
}

void GC_CALLBACK onCollectionEvent(GC_EventType event) {
  if (event == GC_EVENT_MARK_START) {
    collection++;
    discovering = true;
    heap::roots::takeTenured([](const void* /*cell*/) {});  // every collection traces the whole heap
  }
  if (event == GC_EVENT_MARK_END)
    heap::tables::finishTrace(heap::Scope::Whole, discovered, [] { discovering = false; });
}

}  // namespace

void installMarking() {
  // Boehm's own pointer-free kind is not cleared.
  const int plain = static_cast<int>(GC_new_kind(GC_new_free_list(), GC_DS_LENGTH, 0, 1));
  const int reference =
      static_cast<int>(GC_new_kind(GC_new_free_list(), GC_MAKE_PROC(GC_new_proc(markReference), 0), 0, 1));
  kinds = {plain, GC_I_NORMAL, GC_I_NORMAL, reference};
  // Boehm sweeps a kind's partly used blocks only once a cell of it has been allocated singly.
  for (const int kind : kinds) heap::keepAlive(GC_generic_malloc(cellAlignment, kind));
  GC_set_push_other_roots(pushRoots);
  GC_set_on_collection_event(onCollectionEvent);
}

int kindNumber(CellKind kind) { return kinds[static_cast<size_t>(kind)]; }

size_t paddedSize(size_t bytes, CellKind kind) {
  constexpr size_t granule = 2 * sizeof(void*);
  return alignUp(kind == CellKind::Reference ? alignUp(bytes, sizeof(void*)) + sizeof(uintptr_t) : bytes, granule);
}

void prepareCell(void* cell, CellKind kind) {
  if (kind == CellKind::Reference) stampOf(wordsOf(cell)).store(collection.load());
}

void traceFrom(const void* cell) {
  mark(const_cast<void*>(cell));
  while (!markStack.empty()) {
    void* next = markStack.back();
    markStack.pop_back();
    const int kind = GC_get_kind_and_size(next, nullptr);
    if (kind == kindNumber(CellKind::Scanned)) {
      for (void* word : wordsOf(next)) mark(word);
    } else if (kind == kindNumber(CellKind::Reference)) {
      scanReference(next, [](void* word) { mark(word); });
    }
  }
}

}  // namespace thresher::boehm
