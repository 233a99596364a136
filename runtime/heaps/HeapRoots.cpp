#include "runtime/heaps/HeapRoots.h"

#include <algorithm>

#include "runtime/stacks/JavaFrames.h"
#include "vm/heap/Lifetime.h"
#include "vm/natives/Handles.h"
#include "vm/objects/Class.h"
#include "vm/support/Bits.h"
#include "vm/threads/Carrier.h"
#include "vm/threads/Continuations.h"
#include "vm/threads/Frame.h"
#include "vm/threads/Threads.h"

namespace thresher {
namespace {

using VisitRoot = FunctionRef<void(const HeapRoot&)>;

void visitFrames(const heap::LiveObjects& live, Thread& thread, VisitRoot visit) {
  const RootVector<JavaFrame> frames = framesOf(thread);
  if (frames.empty()) return;
  std::unordered_set<Object*> seen;
  const auto consider = [&](uintptr_t word, size_t depth, int32_t slot) {
    Object* object = live.containing(word);
    if (object == nullptr || (!seen.insert(object).second && slot < 0)) return;
    const JavaFrame& frame = frames[depth];
    visit({HeapRoot::Kind::StackLocal, *object, &thread, static_cast<int32_t>(depth), frame.method, frame.bci, slot});
  };

  std::vector<size_t> compiled;  // their records are on the native stack, in ascending order
  const Slot* end = thread.topBeforeExtension != nullptr ? thread.topBeforeExtension : thread.valueTop;
  for (size_t depth = 0; depth < frames.size(); depth++) {
    if (!frames[depth].isInterpreted()) compiled.push_back(depth);
    if (!frames[depth].isInterpreted() || frames[depth].locals == nullptr) continue;
    const Slot* locals = frames[depth].locals;
    const int32_t count = frames[depth].method->info->maxLocals;
    // Its operands, and the arguments of a native method that it has called, lie between its locals and its callee's.
    const bool isOnValueStack = locals >= thread.valueBase && locals <= end;
    for (int32_t slot = 0; slot < count || (isOnValueStack && locals + slot < end); slot++)
      consider(locals[slot], depth, slot < count ? slot : -1);
    if (isOnValueStack) end = locals;
  }

  auto nearest = compiled.begin();
  thread.mutator.forEachStackRange([&](uintptr_t low, uintptr_t high) {
    for (const auto* word = reinterpret_cast<const uintptr_t*>(alignUp(low, sizeof(uintptr_t)));
         reinterpret_cast<uintptr_t>(word + 1) <= high && !compiled.empty(); word++) {
      while (nearest + 1 != compiled.end() && std::less<const void*>()(frames[*nearest].record, word)) ++nearest;
      consider(*word, *nearest, -1);
    }
  });
}

void visitThread(const heap::LiveObjects& live, Thread& thread, VisitRoot visit) {
  visit({HeapRoot::Kind::Thread, *thread.object, &thread});
  for (const HeldMonitor& held : thread.heldMonitors.all()) {
    if (held.object != nullptr) visit({HeapRoot::Kind::Monitor, *held.object, &thread});
  }
  Method* top = thread.topFrame == nullptr ? nullptr : thread.topFrame->code->method;
  for (const Object* local : std::span(thread.locals, thread.localCount)) {
    if (Object* object = live.containing(toSlot(local))) visit({HeapRoot::Kind::JniLocal, *object, &thread, 0, top});
  }
  if (thread.continuation != nullptr || thread.carrier->osId != 0) visitFrames(live, thread, visit);
}

}  // namespace

void StoppedHeap::forEachThread(FunctionRef<void(Thread&)> visit) const {
  forEachContext(platformThreads, [&](Thread& each) {
    if (each.continuation != nullptr ? each.continuation->virtualThread != nullptr : each.object != nullptr)
      visit(each);
  });
}

void StoppedHeap::forEachRoot(VisitRoot visit) const {
  forEachGlobalReference([&](Object& object) { visit({HeapRoot::Kind::JniGlobal, object}); });
  Lifetime::permanent().forEachRetained([&](const void* cell) {
    if (Object* object = live.containing(toSlot(cell)))
      visit({&object->type() == library::Class_class ? HeapRoot::Kind::SystemClass : HeapRoot::Kind::Other, *object});
  });
  forEachThread([&](Thread& thread) { visitThread(live, thread, visit); });
}

void withStoppedHeap(const char* cause, FunctionRef<void(const StoppedHeap&)> action) {
  withThreads([&](std::span<Thread* const> threads) {
    heap::inspect(cause, [&](const heap::LiveObjects& live) { action({live, threads}); });
  });
}

}  // namespace thresher
