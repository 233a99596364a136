#include "vm/threads/Continuations.h"

#include <sched.h>

#include "vm/heap/Heap.h"
#include "vm/objects/Observer.h"
#include "vm/stacks/Switch.h"
#include "vm/support/Fatal.h"
#include "vm/threads/Carrier.h"
#include "vm/threads/ContinuationStacks.h"
#include "vm/threads/ContinuationTable.h"
#include "vm/threads/Invoke.h"
#include "vm/threads/MappedFaults.h"
#include "vm/threads/Monitors.h"
#include "vm/threads/StackSizes.h"
#include "vm/threads/Threads.h"

namespace thresher {
namespace {

// What tools find under a parked context.
Carrier& noCarrier = *new Carrier;

// Passes on what goes with the OS thread. Nothing polls from here until `to` runs.
void handOver(Thread& from, Thread& to) {
  if (from.usesZeroPages.load(std::memory_order_relaxed)) releaseZeroPages(from);
  to.currentObject = from.currentObject;
  to.scopedValueCache = std::exchange(from.scopedValueCache, nullptr);
  from.platform->freeLists.lendTo(to.freeLists);
  from.platform->mounted.store(&to, std::memory_order_release);
  Thread::setCurrent(&to);
}

void switchToParent(Thread& context) {
  handOver(context, *context.parent);
  context.mutator.leave();
  switchStacks(context.resumePoint, context.mutator.restingTop, *context.parent->resumePoint);
}

// Not inlined, so that the references it handles leave the stack with it.
[[gnu::noinline]] void runTask(Thread& context) {
  const bool isVirtual = context.continuation->virtualThread != nullptr;
  context.upcalls = 1;
  if (isVirtual) notifyObservers(&Observer::threadStarted, context);
  context.upcalls = 0;
  Method& enter = *library::Continuation_enter;
  const std::array<Slot, 2> arguments{toSlot(context.continuation->object), toSlot(false)};
  invoke(context, context.isWatched ? enter.interpreted : *enter.code.load(std::memory_order_acquire),
         arguments.data());
  context.upcalls = 1;
  for (Object* locked : std::exchange(context.lockedByJni, {}))
    isVirtual ? void(std::ignore = unlockSlowly(context, *locked)) : context.parent->lockedByJni.push_back(locked);
  if (isVirtual) notifyObservers(&Observer::threadEnding, context);
}

// The first frame on a slot's stack. It serves one continuation after another.
[[noreturn]] void serveContinuations() {
  Thread& context = *Thread::current();
  for (;;) {
    runTask(context);
    context.continuation = nullptr;
    switchToParent(context);
  }
}

void switchToChild(Thread& parent, Thread& context) {
  handOver(parent, context);
  parent.mutator.enter(context.mutator);
  if (context.resumePoint != nullptr)
    return switchStacks(parent.resumePoint, parent.mutator.restingTop, *context.resumePoint);
  auto* bottom = reinterpret_cast<std::byte*>(context.lowestStackLimit - nativeReserve);
  startOnStack(parent.resumePoint, parent.mutator.restingTop, {bottom, reinterpret_cast<std::byte*>(&context)},
               serveContinuations);
}

// False if it is not parked or frozen.
bool tryClaim(Continuation& continuation) {
  using enum Continuation::State;
  for (auto state = Parked; !continuation.state.compare_exchange_strong(state, Claimed); state = Parked) {
    if (state != Frozen) return false;
    continuations::thaw(continuation);
  }
  return true;
}

Thread& mount(Thread& parent, Continuation& continuation, bool isVirtualThread) {
  if (continuation.state == Continuation::State::New) {
    continuations::takeStack(*parent.carrier, continuation);
    continuation.context->continuation = &continuation;
    if (isVirtualThread) {
      continuation.virtualThread = parent.currentObject;
      if (!continuation.hasOwnSuspension.exchange(true) && suspendsNewVirtualThreads) continuation.suspended = true;
      continuation.context->thinLock = continuation.stack->thinLock;
      continuation.context->firstBindings = library::Thread_scopedValueBindings.get(*parent.currentObject);
    }
  } else {
    continuations::prefetchStack(continuation);
    while (!tryClaim(continuation)) sched_yield();  // the library lets one thread at a time run it
    library::Continuation_summary.set(*continuation.object, nullptr);
  }
  Thread& context = *continuation.context;
  context.parent = &parent;
  context.platform = parent.platform;
  context.carrier = parent.carrier;
  // Any other continuation is part of whichever thread runs it.
  context.object = isVirtualThread ? continuation.virtualThread : parent.object;
  if (!isVirtualThread) context.thinLock = parent.thinLock;
  context.suspended = isVirtualThread ? &continuation.suspended : parent.suspended;
  if (context.isSuspended()) context.stackLimit = pollRequested;
  continuation.state.store(Continuation::State::Claimed, std::memory_order_release);
  return context;
}

void park(Continuation& continuation, Thread& context) {
  context.carrier = &noCarrier;
  context.currentObject = nullptr;
  context.object = continuation.virtualThread;
  continuations::measureStack(continuation);
  continuations::noteChanged(continuation);
  continuation.state.store(Continuation::State::Parked, std::memory_order_release);
}

void finish(Thread& parent, Continuation& continuation, Thread& context) {
  parent.exception = context.takeException();
  const auto leave = [&] {
    continuation.state.store(Continuation::State::Done, std::memory_order_release);
    context.object = context.currentObject = context.firstBindings = context.reportedException = nullptr;
    context.sentException.store(nullptr, std::memory_order_relaxed);
    context.hasMappedFault.store(false, std::memory_order_relaxed);
    context.isWatched.store(false, std::memory_order_relaxed);
    context.pins = 0;
    context.observed = {};
    continuations::returnStack(*parent.carrier, continuation);
  };
  // An agent uses another thread's context under this lock alone.
  hasObservers.load(std::memory_order_relaxed) ? withThreads([&](auto /*threads*/) { leave(); }) : leave();
}

void trimIfOverBudget() {
  if (continuations::isOverBudget()) withThreads([](auto /*threads*/) { continuations::trimStacks(); });
}

}  // namespace

Result<void> registerContinuation(Thread& thread, Object& object) {
  if (!continuations::promiseStack()) {
    heap::collect("Continuation Stacks");
    if (!continuations::promiseStack()) {
      constexpr const char* message = "unable to create virtual thread: out of memory or address space for its stack";
      notifyObservers(&Observer::exhausted, thread, false, message);
      return thread.raiseMessage(Error::OutOfMemory, message);
    }
  }
  continuations::add(object);
  return {};
}

void runContinuation(Thread& parent, Continuation& continuation, bool isVirtualThread) {
  Thread& context = mount(parent, continuation, isVirtualThread);
  switchToChild(parent, context);
  VM_CHECK(Thread::current() == &parent);
  context.continuation != nullptr ? park(continuation, context) : finish(parent, continuation, context);
  trimIfOverBudget();
}

Pinned whyPinned(const Thread& context) {
  if (context.pins != 0) return Pinned::CriticalSection;
  // A library that cannot unmount a thread to wait for a monitor could be left with no carrier for the owner.
  const bool keepsMonitors = context.continuation->virtualThread != nullptr && library::VirtualThread_next.exists();
  if (!keepsMonitors && (!context.heldMonitors.all().empty() || !context.lockedByJni.empty())) return Pinned::Monitor;
  return context.upcalls != 0 || context.topBeforeExtension != nullptr ? Pinned::Native : Pinned::No;
}

Pinned tryYield(Thread& context) {
  const Pinned pinned = whyPinned(context);
  if (pinned == Pinned::No) switchToParent(context);
  return pinned;
}

bool readParked(Continuation& continuation, FunctionRef<void(const Thread&)> action) {
  if (!tryClaim(continuation)) return continuation.state != Continuation::State::Claimed;
  action(*continuation.context);
  continuation.state = Continuation::State::Parked;
  trimIfOverBudget();
  return true;
}

Thread* contextOf(Continuation& continuation) {
  if (continuation.state == Continuation::State::Frozen) {
    continuations::trimStacks();
    continuations::thaw(continuation);
  }
  const Continuation::State state = continuation.state;
  if (state == Continuation::State::New || state == Continuation::State::Done) return nullptr;
  continuations::noteChanged(continuation);
  return continuation.context;
}

void forEachContext(std::span<Thread* const> platformThreads, FunctionRef<void(Thread&)> visit) {
  for (Thread* thread : platformThreads) visit(*thread);
  continuations::forEach([&](Continuation& continuation) {
    if (Thread* context = contextOf(continuation)) visit(*context);
  });
}

}  // namespace thresher
