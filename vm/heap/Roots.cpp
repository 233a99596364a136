// The roots. Those that a thread may change while it is safe change only under Boehm's lock.
#include "vm/heap/Roots.h"

#include <algorithm>
#include <cstdlib>

#include "vm/classes/Method.h"
#include "vm/code/CompiledCode.h"
#include "vm/heap/Collector.h"
#include "vm/support/Fatal.h"
#include "vm/threads/Thread.h"

namespace thresher::heap {
namespace {

constexpr uint8_t wipingPollsPerCollection = 64;

// Stands before each piece of root memory, in a ring.
struct alignas(std::max_align_t) RootHeader {
  RootHeader* previous;
  RootHeader* next;
  size_t bytes;
};

RootHeader ring{&ring, &ring, 0};
auto& contexts = *new std::vector<Thread*>;

void pushLikeStack(void* begin, size_t bytes) { GC_push_all_eager(begin, static_cast<char*>(begin) + bytes); }

void pushContext(Thread& thread) {
  pushLikeStack(&thread, offsetof(Thread, freeLists));
  pushLikeStack(thread.overflow.data(), sizeof(thread.overflow));
  GC_push_all_eager(static_cast<void*>(thread.locals), static_cast<void*>(thread.locals + thread.localCount));
  const std::span<const HeldMonitor> held = thread.heldMonitors.all();
  pushLikeStack(const_cast<HeldMonitor*>(held.data()), held.size_bytes());
  GC_push_all_eager(thread.valueBase,
                    thread.topBeforeExtension != nullptr ? thread.topBeforeExtension : thread.valueTop);
}

void clearDeadWords(Frame* top) {
  for (Frame* frame = top; frame != nullptr; frame = frame->previous) {
    if (frame->code != &frame->code->method->interpreted)
      static_cast<CompiledCode*>(frame->code)->description->frameMap.clearDeadWords(frame, frame->position);
  }
}

void GC_CALLBACK pushRoots() {
  lifetimes::pushPermanent();
  references::pushPending();
  for (RootHeader* header = ring.next; header != &ring; header = header->next) pushLikeStack(header + 1, header->bytes);
  for (Thread* thread : contexts) pushContext(*thread);
  forEachStackRange([](uintptr_t low, uintptr_t high) { pushLikeStack(reinterpret_cast<void*>(low), high - low); });
}

}  // namespace

void installRoots() { GC_set_push_other_roots(pushRoots); }

void clearDeadRoots(KeptLocals kept) {
  withoutCollection([&] {
    for (Thread* thread : contexts) {
      thread->wipingPolls = wipingPollsPerCollection;
      if (thread->topFrame != nullptr) engines.clearDeadRegisters(*thread, kept);
      clearDeadWords(thread->topFrame);
    }
  });
}

void spareFreeLists() {
  for (Thread* thread : contexts) supplier::spare(thread->freeLists);
}

void addContext(Thread& thread) {
  withoutCollection([&] { contexts.push_back(&thread); });
}

void removeContext(Thread& thread) {
  supplier::close(thread.freeLists);
  withoutCollection([&] { std::erase(contexts, &thread); });
}

void* allocateRoots(size_t bytes) {
  auto* header = static_cast<RootHeader*>(std::calloc(1, sizeof(RootHeader) + bytes));
  if (header == nullptr) fatal("no native memory for {} bytes of roots", bytes);
  withoutCollection([&] {
    *header = {&ring, ring.next, bytes};
    ring.next->previous = header;
    ring.next = header;
  });
  return header + 1;
}

void freeRoots(void* roots) {
  if (roots == nullptr) return;
  RootHeader* header = static_cast<RootHeader*>(roots) - 1;
  withoutCollection([&] {
    header->previous->next = header->next;
    header->next->previous = header->previous;
  });
  std::free(header);
}

}  // namespace thresher::heap
