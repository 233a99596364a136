// The end of a trace: what lives only conditionally, the references, and the tables that forget what has died.
#include <pthread.h>

#include <vector>

#include "vm/heap/Collector.h"
#include "vm/objects/Library.h"
#include "vm/safepoints/Event.h"

namespace thresher::heap {
namespace {

auto& weakTables = *new std::vector<WeakTable*>;  // changed under the collector's lock
Event releaseWanted;
bool serviceThreadStarted = false;

void* serve(void* /*unused*/) {
  pthread_setname_np(pthread_self(), "Service Thread");
  for (;;) {
    releaseWanted.take();
    lifetimes::destroyDead([] {
      std::vector<WeakTable*> known;
      withoutCollection([&] { known = weakTables; });
      for (WeakTable* table : known) table->release();
    });
  }
}

}  // namespace

void addWeakTable(WeakTable& table) {
  withoutCollection([&] { weakTables.push_back(&table); });
}

namespace tables {

void pinYoung() {
  for (WeakTable* table : weakTables) table->pinYoung();
}

bool traceConditionally() {
  bool found = lifetimes::trace();
  for (WeakTable* table : weakTables) found |= table->trace();
  return found;
}

void finishTrace(Scope scope, std::vector<Object*>& discovered, FunctionRef<void()> stopDiscovering) {
  const auto traceToFixedPoint = [&] {
    for (bool found = scope == Scope::Whole; found;) found = traceConditionally();
  };
  traceToFixedPoint();
  // A Reference that only a finalizable object reaches keeps its referent for now.
  stopDiscovering();
  references::clearSoftAndWeak(discovered);
  references::reviveFinalizable(discovered);
  traceToFixedPoint();
  references::clearPhantom(discovered);
  if (scope == Scope::Young) {
    std::erase_if(discovered, [](Object* reference) { return library::Reference_referent.get(*reference) == nullptr; });
    for (WeakTable* table : weakTables) table->sweepYoung();
    return;
  }
  discovered.clear();
  lifetimes::sweep();
  for (WeakTable* table : weakTables) table->sweep();
  // This marks cells only to keep them from being reused, so nothing may test liveness after it.
  lifetimes::preserveDead();
}

void requestRelease() {
  // If the system has no thread to give, the next collection asks again.
  if (!serviceThreadStarted) serviceThreadStarted = startCollectorThread(serve, nullptr);
  releaseWanted.give();
}

}  // namespace tables
}  // namespace thresher::heap
