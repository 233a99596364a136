#include "vm/threads/ThreadRoots.h"

#include <vector>

#include "vm/code/CompiledCode.h"
#include "vm/code/Engines.h"
#include "vm/heap/Heap.h"
#include "vm/objects/Method.h"
#include "vm/threads/ContinuationTable.h"
#include "vm/threads/Thread.h"

namespace thresher {
namespace {

constexpr uint8_t wipingPollsPerCollection = 64;

class ScannedThreads final : public heap::ThreadRoots {
 public:
  static ScannedThreads& instance() {
    static ScannedThreads& scanned = *new ScannedThreads;
    return scanned;
  }

  void prepare(std::optional<KeptLocals> kept) override {
    const auto clear = [&](Thread& thread) {
      if (!kept) return;
      if (thread.topFrame != nullptr) engines.clearDeadRegisters(thread, *kept);
      clearDeadWords(thread.topFrame);
    };
    forEachContext([&](Thread& thread) {
      if (kept) thread.wipingPolls = wipingPollsPerCollection;
      clear(thread);
    });
    continuations::summarize(clear);
  }

  void forEachRange(FunctionRef<void(const void*, size_t)> visit) override {
    forEachContext([&](const Thread& thread) { forEachRangeOf(thread, visit); });
    const std::span<const uintptr_t> unsummarized = continuations::cellsWithoutSummary();
    visit(unsummarized.data(), unsummarized.size_bytes());
  }

  std::vector<Thread*> threads;  // changed under the collector's lock

 private:
  ScannedThreads() { heap::setThreadRoots(*this); }

  void forEachContext(FunctionRef<void(Thread&)> visit) const {
    for (const Thread* platform : threads) {
      for (Thread* each = platform->mounted; each != nullptr; each = each->parent) visit(*each);
    }
  }
};

}  // namespace

void clearDeadWords(Frame* top) {
  for (Frame* frame = top; frame != nullptr; frame = frame->previous) {
    if (frame->code != &frame->code->method->interpreted)
      static_cast<CompiledCode*>(frame->code)->description->frameMap.clearDeadWords(frame, frame->position);
  }
}

void forEachRangeOf(const Thread& thread, FunctionRef<void(const void*, size_t)> visit) {
  visit(&thread, offsetof(Thread, freeLists));
  // A continuation yields between calls, when no argument is there.
  if (thread.resumePoint == nullptr) visit(thread.overflow.data(), sizeof(thread.overflow));
  visit(static_cast<const void*>(thread.locals), thread.localCount * sizeof(Object*));
  const std::span<const HeldMonitor> held = thread.heldMonitors.all();
  visit(held.data(), held.size_bytes());
  const Slot* top = thread.topBeforeExtension != nullptr ? thread.topBeforeExtension : thread.valueTop;
  visit(thread.valueBase, (top - thread.valueBase) * sizeof(Slot));
}

void addRootsOf(Thread& thread) {
  heap::addFreeLists(thread.freeLists);
  ScannedThreads& scanned = ScannedThreads::instance();
  heap::withoutCollection([&] { scanned.threads.push_back(&thread); });
}

void removeRootsOf(Thread& thread) {
  heap::removeFreeLists(thread.freeLists);
  heap::withoutCollection([&] { std::erase(ScannedThreads::instance().threads, &thread); });
}

}  // namespace thresher
