// While marking, each active Reference is listed by its kind, and its referent is skipped. The lists, like the pending
// list, are linked through `discovered`.
//
// Boehm sweeps lazily, so a stale word on a stack can mark a Reference that died in an earlier collection, whose
// fields dangle. The cell's last word therefore holds a stamp: the number of the last collection that it outlived.
#include "vm/heap/References.h"

#include <array>
#include <atomic>

#include "vm/heap/Collector.h"
#include "vm/objects/Class.h"
#include "vm/objects/Library.h"
#include "vm/safepoints/Event.h"
#include "vm/support/Clock.h"

namespace thresher::heap {
namespace {

using library::Reference_discovered;
using library::Reference_next;
using library::Reference_referent;

// A free cell's stamp is zero, which no collection or its predecessor has.
std::atomic<uintptr_t> collection{1};

int64_t* softClock = nullptr;  // SoftReference.clock: the time of the last collection
int64_t softLifespan = 0;

// Off once weak references are cleared: one that only a finalizable object reaches keeps its referent for now.
bool discovering = false;
std::array<std::atomic<Object*>, static_cast<size_t>(ReferenceKind::Phantom) + 1> discovered{};

std::atomic<Object*> pending{nullptr};
Event pendingAdded;

std::span<void*> wordsOf(void* cell) { return {static_cast<void**>(cell), GC_size(cell) / sizeof(void*)}; }

std::atomic_ref<uintptr_t> stampOf(std::span<void*> words) {
  return std::atomic_ref(*reinterpret_cast<uintptr_t*>(&words.back()));
}

std::atomic<Object*>& listOf(ReferenceKind kind) { return discovered[static_cast<size_t>(kind)]; }

void push(std::atomic<Object*>& list, Object& reference) {
  Object* head = list.load(std::memory_order_relaxed);
  do {
    Reference_discovered.set(reference, head);
  } while (!list.compare_exchange_weak(head, &reference));
}

bool holdsWeakly(Object& reference) {
  // Without a queue it is still in its constructor, and the handler thread must not get it.
  if (!discovering || Reference_referent.get(reference) == nullptr ||
      library::Reference_queue.get(reference) == nullptr) {
    return false;
  }
  switch (reference.type().referenceKind) {
    case ReferenceKind::None: return false;
    case ReferenceKind::Soft:
      return softLifespan < 0 || *softClock - library::SoftReference_timestamp.get(reference) > softLifespan;
    case ReferenceKind::Final: return Reference_next.get(reference) == nullptr;
    default: return true;
  }
}

// Markers run this in parallel, and perhaps twice for one cell.
GC_ms_entry* markReference(GC_word* cell, GC_ms_entry* top, GC_ms_entry* limit, GC_word /*environment*/) {
  references::scan(cell, [&](void* word) {
    if (mayBeInHeap(word)) top = GC_mark_and_push(word, top, limit, reinterpret_cast<void**>(cell));
  });
  return top;
}

// Empties a list, and calls `visit` with each Reference whose referent is unmarked.
void forEachDead(ReferenceKind kind, FunctionRef<void(Object&)> visit) {
  for (Object* next = listOf(kind).exchange(nullptr); next != nullptr;) {
    Object& reference = *next;
    next = Reference_discovered.get(reference);
    Reference_discovered.set(reference, nullptr);
    if (!isLive(Reference_referent.get(reference))) visit(reference);
  }
}

void clearDead(ReferenceKind kind) {
  forEachDead(kind, [](Object& reference) {
    Reference_referent.set(reference, nullptr);
    push(pending, reference);
  });
}

void advanceSoftClock() {
  if (softClock != nullptr) *softClock = monotonicMillis();
}

}  // namespace

namespace references {

int createKind() { return GC_new_kind(GC_new_free_list(), GC_MAKE_PROC(GC_new_proc(markReference), 0), 0, 1); }

size_t cellSize(size_t objectSize) { return alignUp(objectSize, sizeof(void*)) + sizeof(uintptr_t); }

void stampNewCell(void* cell) { stampOf(wordsOf(cell)).store(collection.load()); }

void setSoftLifespan(int64_t millis) { softLifespan = millis; }

void beginMarking() {
  collection++;
  discovering = true;
}

void pushPending() { GC_push_all_eager(&pending, &pending + 1); }

void scan(void* cell, Visit visit) {
  const std::span<void*> words = wordsOf(cell);
  const uintptr_t now = collection.load(std::memory_order_relaxed);
  uintptr_t stamp = now - 1;
  const bool isFirstVisit = stampOf(words).compare_exchange_strong(stamp, now);
  if (!isFirstVisit && stamp != now) return;

  Object& reference = *static_cast<Object*>(cell);
  void** skipped = nullptr;
  if (holdsWeakly(reference)) {
    skipped = reference.address<void*>(Reference_referent.offset);
    if (isFirstVisit) push(listOf(reference.type().referenceKind), reference);
  }
  for (void*& word : words.first(words.size() - 1)) {
    if (&word != skipped) visit(word);
  }
}

void clearSoftAndWeak() {
  discovering = false;
  clearDead(ReferenceKind::Soft);
  clearDead(ReferenceKind::Weak);
  advanceSoftClock();
}

void reviveFinalizable() {
  // All are chosen before any is traced, so that objects that reach each other are finalized together.
  Object* const earlier = pending.load();
  forEachDead(ReferenceKind::Final, [](Object& reference) {
    Reference_next.set(reference, &reference);
    push(pending, reference);
  });
  for (Object* chosen = pending.load(); chosen != earlier; chosen = Reference_discovered.get(*chosen)) {
    traceFrom(Reference_referent.get(*chosen));
  }
}

void clearPhantom() {
  clearDead(ReferenceKind::Phantom);
  if (hasPendingReferences()) pendingAdded.give();
}

}  // namespace references

void enableReferences() {
  softClock = library::SoftReference_class->mirror->address<int64_t>(library::SoftReference_clock.offset);
  advanceSoftClock();
}

Object* takePendingReferences() { return pending.exchange(nullptr); }

bool hasPendingReferences() { return pending.load() != nullptr; }

void awaitPendingReferences() {
  while (!hasPendingReferences()) pendingAdded.take();
}

}  // namespace thresher::heap
