#include "vm/threads/ThreadRoots.h"

#include <vector>

#include "vm/code/CompiledCode.h"
#include "vm/code/Engines.h"
#include "vm/heap/Heap.h"
#include "vm/objects/Method.h"
#include "vm/threads/Thread.h"

namespace thresher {
namespace {

constexpr uint8_t wipingPollsPerCollection = 64;

void clearDeadWords(Frame* top) {
  for (Frame* frame = top; frame != nullptr; frame = frame->previous) {
    if (frame->code != &frame->code->method->interpreted)
      static_cast<CompiledCode*>(frame->code)->description->frameMap.clearDeadWords(frame, frame->position);
  }
}

class ScannedThreads final : public heap::ThreadRoots {
 public:
  static ScannedThreads& instance() {
    static ScannedThreads& scanned = *new ScannedThreads;
    return scanned;
  }

  void clearDead(KeptLocals kept) override {
    for (Thread* thread : threads) {
      thread->wipingPolls = wipingPollsPerCollection;
      if (thread->topFrame != nullptr) engines.clearDeadRegisters(*thread, kept);
      clearDeadWords(thread->topFrame);
    }
  }

  void forEachRange(FunctionRef<void(const void*, size_t)> visit) override {
    for (const Thread* thread : threads) {
      visit(thread, offsetof(Thread, freeLists));
      visit(thread->overflow.data(), sizeof(thread->overflow));
      visit(static_cast<const void*>(thread->locals), thread->localCount * sizeof(Object*));
      const std::span<const HeldMonitor> held = thread->heldMonitors.all();
      visit(held.data(), held.size_bytes());
      const Slot* top = thread->topBeforeExtension != nullptr ? thread->topBeforeExtension : thread->valueTop;
      visit(thread->valueBase, (top - thread->valueBase) * sizeof(Slot));
    }
  }

  std::vector<Thread*> threads;  // changed under the collector's lock

 private:
  ScannedThreads() { heap::setThreadRoots(*this); }
};

}  // namespace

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
