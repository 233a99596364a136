// The end of a collection: Boehm has marked what the roots reach, and the world is still stopped. Its marker cannot be
// restarted from here, so what lives only conditionally is traced by a small one of our own.
#include <pthread.h>

#include <span>
#include <vector>

#include "vm/heap/Collector.h"
#include "vm/safepoints/Event.h"

namespace thresher::heap {
namespace {

auto& markStack = *new std::vector<void*>;    // cells that are marked and not yet scanned
auto& tables = *new std::vector<WeakTable*>;  // changed under Boehm's lock
Event releaseWanted;
bool serviceThreadStarted = false;

void mark(void* word) {
  if (!mayBeInHeap(word)) return;
  if (GC_base(word) != word || GC_is_marked(word) != 0) return;
  GC_set_mark_bit(word);
  __builtin_prefetch(word);
  markStack.push_back(word);
}

void traceConditionally() {
  for (bool found = true; found;) {
    found = lifetimes::trace();
    for (WeakTable* table : tables) found |= table->trace();
  }
}

void finishMarking() {
  traceConditionally();
  references::clearSoftAndWeak();
  references::reviveFinalizable();
  traceConditionally();
  references::clearPhantom();
  lifetimes::sweep();
  for (WeakTable* table : tables) table->sweep();
  // These mark cells only to keep them from being reused, so nothing may test liveness after them.
  lifetimes::preserveDead();
  preserveFreeLists();
  retention::keepBlocks();
}

void GC_CALLBACK onCollectionEvent(GC_EventType event) {
  if (event == GC_EVENT_MARK_START) references::beginMarking();
  if (event == GC_EVENT_MARK_END) finishMarking();
}

void* serve(void* /*unused*/) {
  pthread_setname_np(pthread_self(), "Service Thread");
  for (;;) {
    releaseWanted.take();
    lifetimes::destroyDead([] {
      std::vector<WeakTable*> known;
      withoutCollection([&] { known = tables; });
      for (WeakTable* table : known) table->release();
    });
  }
}

}  // namespace

void installMarking() { GC_set_on_collection_event(onCollectionEvent); }

void requestRelease() {
  // If the system has no thread to give, the next collection asks again.
  pthread_t service;
  if (!serviceThreadStarted) serviceThreadStarted = pthread_create(&service, nullptr, serve, nullptr) == 0;
  releaseWanted.give();
}

void addWeakTable(WeakTable& table) {
  withoutCollection([&] { tables.push_back(&table); });
}

bool isLive(const void* cell) {
  const void* base = GC_base(const_cast<void*>(cell));
  return base == nullptr || GC_is_marked(base) != 0;
}

void traceFrom(const void* cell) {
  mark(const_cast<void*>(cell));
  while (!markStack.empty()) {
    void* next = markStack.back();
    markStack.pop_back();
    size_t bytes = 0;
    const int kind = GC_get_kind_and_size(next, &bytes);
    if (kind == boehmKind(CellKind::Scanned)) {
      for (void* word : std::span(static_cast<void**>(next), bytes / sizeof(void*))) mark(word);
    } else if (kind == boehmKind(CellKind::Reference)) {
      references::scan(next, [](void* word) { mark(word); });
    }
  }
}

}  // namespace thresher::heap
