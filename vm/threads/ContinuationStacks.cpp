#include "vm/threads/ContinuationStacks.h"

#include <algorithm>
#include <cstring>
#include <mutex>
#include <new>

#include "vm/stacks/StackSpace.h"
#include "vm/stacks/Switch.h"
#include "vm/support/Bits.h"
#include "vm/support/Pages.h"
#include "vm/threads/StackSizes.h"
#include "vm/threads/Thread.h"
#include "vm/threads/ThreadRoots.h"

namespace thresher::continuations {
namespace {

using State = Continuation::State;
using Stacks = std::list<ContinuationStack>;

// How far each stack may go before it counts for more than a shallow one.
constexpr size_t shallowBytes = size_t{16} << 10;
// Of the heap's limit: what may be resident, and what may be frozen.
constexpr uint64_t residentFraction = 16;
constexpr uint64_t frozenMultiple = 2;
constexpr uint64_t leastBudget = uint64_t{16} << 20;
constexpr uint64_t trimmedBytes = uint64_t{4} << 20;  // at a time, so that neighbours share a system call

// The slots' busy parts start at different offsets, or they would all compete for a few sets of the caches.
constexpr size_t colourBytes = 128;
constexpr size_t colours = 16;

constexpr size_t contextBytes = alignUp(sizeof(Thread), colourBytes);
// The rest of a parked context is zero.
constexpr size_t keptContextBytes = offsetof(Thread, freeLists);
constexpr uint32_t lockStep = uint32_t{1} << lockword::ownerShift;

uintptr_t addressOf(const void* place) { return reinterpret_cast<uintptr_t>(place); }

// Gives whether it still held a monitor.
bool destroyContext(Thread& context) {
  const bool heldMonitor = !context.heldMonitors.all().empty() || !context.lockedByJni.empty();
  std::free(static_cast<void*>(context.locals));
  context.~Thread();
  return heldMonitor;
}

class Pool {
 public:
  bool promise() {
    if (frozenBytes_ / frozenMultiple > settings.maxHeapSize) return false;
    const size_t free = warm_.size() + cold_.size();
    if (promised_ >= free + ((lockword::ownerMask - nextLock_) / lockStep)) return false;
    if (promised_ >= free + space_.available() && !space_.grow()) return false;
    promised_++;
    return true;
  }

  Thread& take(Continuation& continuation) {
    promised_--;
    if (warm_.empty()) warmUp();
    ContinuationStack& stack = warm_.back();
    inUse_.splice(inUse_.end(), warm_, stack.self);
    fewestWarm_ = std::min(fewestWarm_, warm_.size());
    stack.user = &continuation;
    continuation.stack = &stack;
    return *stack.context;
  }

  void giveBack(ContinuationStack& stack) {
    stack.user = nullptr;
    warm_.splice(warm_.end(), inUse_, stack.self);
  }

  void discard(Continuation& continuation) {
    if (continuation.state == State::New) promised_--;
    if (continuation.stack == nullptr) return;
    ContinuationStack& stack = *continuation.stack;
    stack.user = nullptr;
    // Lock words still name the owner of a monitor, so its slot is not used again.
    if (continuation.state == State::Frozen) {
      alignas(Thread) std::array<std::byte, sizeof(Thread)> copy{};
      std::memcpy(copy.data(), &continuation.frozen[continuation.frozenStackBytes], keptContextBytes);
      frozenBytes_ -= frozenSizeOf(continuation);
      if (!destroyContext(*reinterpret_cast<Thread*>(copy.data()))) cold_.splice(cold_.end(), frozen_, stack.self);
    } else if (destroyContext(*stack.context)) {
      evict(stack, inUse_, frozen_);
      releaseEvicted();
    } else {
      buildContext(stack);
      giveBack(stack);
    }
  }

  void thaw(Continuation& continuation) {
    ContinuationStack& stack = *continuation.stack;
    auto* const context = reinterpret_cast<std::byte*>(stack.context);
    const size_t lowerBytes = continuation.frozenStackBytes + keptContextBytes;
    std::memcpy(context - continuation.frozenStackBytes, continuation.frozen.get(), lowerBytes);
    std::memcpy(context + contextBytes, continuation.frozen.get() + lowerBytes, continuation.frozenValueBytes);
    frozenBytes_ -= frozenSizeOf(continuation);
    continuation.frozen.reset();
    continuation.candidates = heap::Candidates();
    resetLimits(*stack.context, continuation.frozenStackBytes);
    inUse_.splice(inUse_.end(), frozen_, stack.self);
    recount(stack);
    continuation.state = State::Parked;
  }

  // Three pages and a page table, and what the stacks have grown by.
  [[nodiscard]] uint32_t costOf(const Thread& context) const {
    const size_t reach = addressOf(context.valueLimit) - context.usualStackLimit - contextBytes;
    return (4 * pageBytes_) + reach - std::min(reach, 2 * shallowBytes);
  }

  void recount(ContinuationStack& stack) {
    residentBytes_ -= stack.residentBytes;
    residentBytes_ += stack.residentBytes = costOf(*stack.context);
    isOverBudget.store(residentBytes_ > budget_, std::memory_order_relaxed);
  }

  void trim() {
    if (residentBytes_ <= budget_) return;
    const auto isEnough = [&] { return residentBytes_ + trimmedBytes <= budget_; };
    while (!isEnough() && !warm_.empty()) coolDown();
    // The newest stays, since a tool may be about to read it.
    for (size_t left = inUse_.size(); left > 1 && !isEnough(); left--) {
      ContinuationStack& stack = inUse_.front();
      freeze(*stack.user) ? evict(stack, inUse_, frozen_) : inUse_.splice(inUse_.end(), inUse_, stack.self);
    }
    releaseEvicted();
  }

  void releaseIdle() {
    for (size_t idle = std::min(fewestWarm_, warm_.size()); idle > 0; idle--) coolDown();
    fewestWarm_ = warm_.size();
    releaseEvicted();
  }

  [[nodiscard]] Continuation* userWithLock(uint32_t thinLock) const {
    for (const Stacks* stacks : {&inUse_, &frozen_}) {
      const auto found = std::ranges::find(*stacks, thinLock, &ContinuationStack::thinLock);
      if (found != stacks->end()) return found->user;
    }
    return nullptr;
  }

  std::mutex lock;
  std::atomic<bool> isOverBudget{false};

 private:
  static size_t frozenSizeOf(const Continuation& continuation) {
    return continuation.frozenStackBytes + keptContextBytes + continuation.frozenValueBytes;
  }

  static void resetLimits(Thread& context, size_t stackBytesInUse) {
    context.usualStackLimit = std::max(context.lowestStackLimit, addressOf(&context) - stackBytesInUse - shallowBytes);
    if (!context.isPollRequested()) context.stackLimit = context.usualStackLimit;
    context.valueLimit = std::min(context.highestValueLimit, context.valueTop + (shallowBytes / sizeof(Slot)));
  }

  void buildContext(ContinuationStack& stack) {
    Thread& context = *new (stack.context) Thread;
    context.lowestStackLimit = addressOf(&context) - stackBytes_;
    context.valueTop = context.valueBase = reinterpret_cast<Slot*>(addressOf(&context) + contextBytes);
    context.highestValueLimit = context.valueBase + (valueStackFor(stackBytes_) / sizeof(Slot));
    context.mutator.beginContinuation(&context.stackLimit, addressOf(&context));
    resetLimits(context, 0);
    if (stack.residentBytes == 0) recount(stack);
  }

  // What alignment adds to a slot lies below its native stack.
  void warmUp() {
    if (cold_.empty()) {
      std::byte* slot = space_.take();
      const size_t colour = nextLock_ / lockStep % colours * colourBytes;
      std::byte* context = slot + space_.slotBytes() - bytesAboveStack_ + colour;
      cold_.push_back({slot, reinterpret_cast<Thread*>(context), std::exchange(nextLock_, nextLock_ + lockStep)});
      cold_.back().self = std::prev(cold_.end());
    }
    buildContext(cold_.back());
    warm_.splice(warm_.end(), cold_, cold_.back().self);
  }

  void coolDown() {
    destroyContext(*warm_.front().context);
    evict(warm_.front(), warm_, cold_);
  }

  // False if it is in use, or there is no memory for the copy.
  bool freeze(Continuation& continuation) {
    if (State parked = State::Parked; !continuation.state.compare_exchange_strong(parked, State::Frozen)) return false;
    const Thread& context = *continuation.stack->context;
    const uintptr_t lowest = lowestAddressOf(*context.resumePoint);
    continuation.frozenStackBytes = addressOf(&context) - lowest;
    continuation.frozenValueBytes = (context.valueTop - context.valueBase) * sizeof(Slot);
    try {
      if (continuation.isUnsummarized) {
        clearDeadWords(context.topFrame);
        found_.clear();
        addCandidates(found_, context);
        continuation.candidates = found_;
      }
      continuation.frozen = std::make_unique_for_overwrite<std::byte[]>(frozenSizeOf(continuation));
    } catch (const std::bad_alloc&) {
      continuation.state = State::Parked;
      return false;
    }
    const size_t lowerBytes = continuation.frozenStackBytes + keptContextBytes;
    std::memcpy(continuation.frozen.get(), reinterpret_cast<const void*>(lowest), lowerBytes);
    std::memcpy(continuation.frozen.get() + lowerBytes, context.valueBase, continuation.frozenValueBytes);
    frozenBytes_ += frozenSizeOf(continuation);
    return true;
  }

  void evict(ContinuationStack& stack, Stacks& from, Stacks& to) {
    residentBytes_ -= std::exchange(stack.residentBytes, 0);
    evicted_.push_back(stack.slot);
    to.splice(to.end(), from, stack.self);
  }

  void releaseEvicted() {
    space_.release(evicted_);
    evicted_.clear();
    isOverBudget.store(residentBytes_ > budget_, std::memory_order_relaxed);
  }

  const size_t pageBytes_ = pageSize();
  const size_t stackBytes_ = alignUp(stackSizeFor(0), pageBytes_);
  // The first colour leaves half a page of the native stack in the context's own.
  const size_t bytesAboveStack_ =
      alignUp(contextBytes + valueStackFor(stackBytes_) + valueStackSlack, pageBytes_) + pageBytes_ + (pageBytes_ / 2);
  const uint64_t budget_ = settings.residentStackBytes != 0
                               ? settings.residentStackBytes
                               : std::max(leastBudget, settings.maxHeapSize / residentFraction);
  StackSpace space_{nativeReserve + stackBytes_ + bytesAboveStack_};

  Stacks inUse_;   // resident, the oldest first
  Stacks frozen_;  // and those that are never to be used again
  Stacks warm_;    // free, each with a context; the last was freed last
  Stacks cold_;    // free, with no pages
  size_t promised_ = 0;
  size_t fewestWarm_ = 0;
  uint32_t nextLock_ = firstContinuationLock;
  uint64_t residentBytes_ = 0;
  uint64_t frozenBytes_ = 0;
  std::vector<std::byte*> evicted_;
  heap::Candidates found_;
};

Pool& pool() {
  static Pool& only = *new Pool;
  return only;
}

// The pool, with its lock held.
class LockedPool {
 public:
  Pool* operator->() const { return &pool(); }

 private:
  std::scoped_lock<std::mutex> guard_{pool().lock};
};

}  // namespace

bool promiseStack() { return LockedPool()->promise(); }
Thread& takeStack(Continuation& continuation) { return LockedPool()->take(continuation); }

void returnStack(Continuation& continuation) {
  const LockedPool locked;
  locked->recount(*continuation.stack);
  locked->giveBack(*std::exchange(continuation.stack, nullptr));
}

void discardStack(Continuation& continuation) {
  if (continuation.state != State::Done) LockedPool()->discard(continuation);
}

void thaw(Continuation& continuation) {
  const LockedPool locked;
  if (continuation.state == State::Frozen) locked->thaw(continuation);
}

void recountStack(ContinuationStack& stack) {
  if (pool().costOf(*stack.context) != stack.residentBytes) LockedPool()->recount(stack);
}

bool isOverBudget() { return pool().isOverBudget.load(std::memory_order_relaxed); }
void trimStacks() { LockedPool()->trim(); }
void releaseIdleStacks() { LockedPool()->releaseIdle(); }

void addCandidates(heap::Candidates& candidates, const Thread& context) {
  forEachRangeOf(context,
                 [&](const void* start, size_t bytes) { heap::addCandidates(candidates, start, bytes, false); });
  context.mutator.forEachStackRange([&](uintptr_t low, uintptr_t high) {
    heap::addCandidates(candidates, reinterpret_cast<const void*>(low), high - low, true);
  });
}

Continuation* continuationWithLock(uint32_t thinLock) { return LockedPool()->userWithLock(thinLock); }

}  // namespace thresher::continuations
