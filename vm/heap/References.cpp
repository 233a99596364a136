// A marker lists each active Reference that it meets, perhaps twice, and skips its referent. Those whose referents stay
// unmarked then go to the pending list.
#include "vm/heap/References.h"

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

int64_t* softClock = nullptr;  // SoftReference.clock: the time of the last collection
int64_t softLifespan = 0;

std::atomic<Object*> pendingList{nullptr};
Event pendingAdded;

void makePending(Object& reference) { Reference_discovered.set(reference, pendingList.exchange(&reference)); }

bool hasDeadReferent(Object& reference) { return !isLive(Reference_referent.get(reference)); }

void clearIfDead(Object& reference) {
  if (!hasDeadReferent(reference)) return;
  Reference_referent.set(reference, nullptr);
  makePending(reference);
}

void advanceSoftClock() {
  if (softClock != nullptr) *softClock = monotonicMillis();
}

}  // namespace

namespace references {

bool holdsWeakly(Object& reference) {
  // Without a queue it is still in its constructor, and the handler thread must not get it.
  if (Reference_referent.get(reference) == nullptr || library::Reference_queue.get(reference) == nullptr) return false;
  switch (reference.type().referenceKind) {
    case ReferenceKind::None: return false;
    case ReferenceKind::Soft:
      return softLifespan < 0 ||
             *softClock - library::SoftReference_timestamp.atomic(reference).load(std::memory_order_relaxed) >
                 softLifespan;
    case ReferenceKind::Final: return Reference_next.get(reference) == nullptr;
    default: return true;
  }
}

void setSoftLifespan(int64_t millis) { softLifespan = millis; }

Object* pending() { return pendingList.load(); }

void clearSoftAndWeak(const std::vector<Object*>& discovered) {
  for (Object* reference : discovered) {
    const ReferenceKind kind = reference->type().referenceKind;
    if (kind == ReferenceKind::Soft || kind == ReferenceKind::Weak) clearIfDead(*reference);
  }
  advanceSoftClock();
}

void reviveFinalizable(const std::vector<Object*>& discovered) {
  // All are chosen before any is traced, so that objects that reach each other are finalized together.
  Object* const earlier = pending();
  for (Object* reference : discovered) {
    if (reference->type().referenceKind != ReferenceKind::Final || Reference_next.get(*reference) != nullptr ||
        !hasDeadReferent(*reference)) {
      continue;
    }
    Reference_next.set(*reference, reference);
    makePending(*reference);
  }
  std::vector<const void*> referents;
  for (Object* chosen = pending(); chosen != earlier; chosen = Reference_discovered.get(*chosen))
    referents.push_back(Reference_referent.get(*chosen));
  collector().traceFrom(referents);
}

void clearPhantom(const std::vector<Object*>& discovered) {
  for (Object* reference : discovered) {
    if (reference->type().referenceKind == ReferenceKind::Phantom) clearIfDead(*reference);
  }
  if (hasPendingReferences()) pendingAdded.give();
}

}  // namespace references

void enableReferences() {
  softClock = library::SoftReference_class->mirror->address<int64_t>(library::SoftReference_clock.offset);
  advanceSoftClock();
}

Object* takePendingReferences() { return pendingList.exchange(nullptr); }

bool hasPendingReferences() { return pendingList.load() != nullptr; }

void awaitPendingReferences() {
  while (!hasPendingReferences()) pendingAdded.take();
}

}  // namespace thresher::heap
