#include "vm/threads/ContinuationTable.h"

#include <vector>

#include "vm/heap/Heap.h"
#include "vm/threads/ContinuationStacks.h"

namespace thresher::continuations {
namespace {

// Running threads push onto these two lists, and only a pause takes from them.
std::atomic<Continuation*> firstYoung{nullptr};
std::atomic<Continuation*> firstUnsummarized{nullptr};

auto& survivors = *new std::vector<Continuation*>;
auto& withoutSummary = *new heap::Candidates;

void push(std::atomic<Continuation*>& first, Continuation& continuation, Continuation*& link) {
  link = first.load(std::memory_order_relaxed);
  while (!first.compare_exchange_weak(link, &continuation)) continue;
}

bool freeIfDead(Continuation* continuation) {
  if (heap::isLive(continuation->object)) return false;
  discardStack(*continuation);
  delete continuation;
  return true;
}

class Sweeper final : public heap::WeakTable {
 public:
  Sweeper() { heap::addWeakTable(*this); }

  void sweep() override {
    std::erase_if(survivors, freeIfDead);
    sweepYoung();
  }

  void sweepYoung() override {
    for (Continuation* next = firstYoung.exchange(nullptr); next != nullptr;) {
      Continuation* young = std::exchange(next, next->nextYoung);
      if (!freeIfDead(young)) survivors.push_back(young);
    }
  }

  void release() override { releaseIdleStacks(); }
};

}  // namespace

void add(Object& object) {
  [[maybe_unused]] static const Sweeper& sweeper = *new Sweeper;
  auto* continuation = new Continuation{&object};
  library::Continuation_record.set(object, continuation);
  push(firstYoung, *continuation, continuation->nextYoung);
}

void noteChanged(Continuation& continuation) {
  if (continuation.isUnsummarized.load(std::memory_order_relaxed) || continuation.isUnsummarized.exchange(true)) return;
  push(firstUnsummarized, continuation, continuation.nextUnsummarized);
}

void forEach(FunctionRef<void(Continuation&)> visit) {
  for (Continuation* each : survivors) visit(*each);
  for (Continuation* each = firstYoung; each != nullptr; each = each->nextYoung) visit(*each);
}

void summarize(FunctionRef<void(Thread&)> prepare) {
  withoutSummary.clear();
  heap::Candidates candidates;
  for (Continuation* next = firstUnsummarized.exchange(nullptr); next != nullptr;) {
    Continuation& continuation = *std::exchange(next, next->nextUnsummarized);
    if (next != nullptr) {
      __builtin_prefetch(next->nextUnsummarized);
      if (next->state == Continuation::State::Parked) prefetchStack(*next);
    }
    continuation.isUnsummarized = false;
    if (continuation.state == Continuation::State::Frozen) {
      candidates = std::exchange(continuation.candidates, {});
    } else if (continuation.state == Continuation::State::Parked) {
      prepare(*continuation.context);
      candidates.clear();
      addCandidates(candidates, *continuation.context);
    } else {
      continue;
    }
    void* summary = heap::summarize(candidates);
    library::Continuation_summary.set(*continuation.object, summary);
    markCards(continuation.object->address<void>(library::Continuation_summary.offset), 1);
    if (summary != nullptr) continue;
    withoutSummary.insert(withoutSummary.end(), candidates.begin(), candidates.end());
    withoutSummary.push_back(reinterpret_cast<uintptr_t>(continuation.object));
    continuation.candidates = candidates;
    noteChanged(continuation);
  }
}

std::span<const uintptr_t> cellsWithoutSummary() { return withoutSummary; }

}  // namespace thresher::continuations
