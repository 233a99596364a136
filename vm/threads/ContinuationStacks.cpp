#include "vm/threads/ContinuationStacks.h"

#include <algorithm>
#include <deque>
#include <mutex>
#include <new>

#include "vm/stacks/StackSpace.h"
#include "vm/support/Bits.h"
#include "vm/support/Pages.h"
#include "vm/threads/StackSizes.h"
#include "vm/threads/Thread.h"
#include "vm/threads/ThreadRoots.h"

namespace thresher::continuations {
namespace {

using State = Continuation::State;

// How far each stack may go before it counts for more than a shallow one.
constexpr size_t shallowBytes = size_t{16} << 10;
// Of the heap's limit: what may be resident. What is frozen may be as large as that limit.
constexpr uint64_t residentFraction = 24;
constexpr uint64_t leastBudget = uint64_t{16} << 20;
constexpr uint64_t trimmedBytes = uint64_t{4} << 20;  // at a time, so that neighbours share a system call

constexpr size_t stacksMovedAtOnce = 32;  // between the pool and a carrier
constexpr size_t cacheLineBytes = 64;     // a guess, for prefetching

constexpr size_t contextBytes = alignUp(sizeof(Thread), cacheLineBytes);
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

PackedWords::Words wordsAt(uintptr_t start, size_t bytes) {
  return {reinterpret_cast<uintptr_t*>(start), bytes / sizeof(uintptr_t)};
}

// The native stack and the context, and the value stack.
std::array<PackedWords::Words, 2> partsOf(const Continuation& continuation) {
  const uintptr_t context = addressOf(continuation.context);
  return {wordsAt(context - continuation.stackBytes, continuation.stackBytes + keptContextBytes),
          wordsAt(context + contextBytes, continuation.valueBytes)};
}

void prefetch(const Thread* context, size_t stackBytes) {
  constexpr size_t mostBytes = 2048;
  const auto* fields = reinterpret_cast<const std::byte*>(context);
  for (const std::byte* at = fields + keptContextBytes; at > fields - std::min(stackBytes, mostBytes);
       at -= cacheLineBytes)
    __builtin_prefetch(at, 1);
}

// How far the limits of its two stacks have moved.
size_t growthOf(const Thread& context) {
  const size_t reach = addressOf(context.valueLimit) - context.usualStackLimit - contextBytes;
  return reach - std::min(reach, 2 * shallowBytes);
}

void resetLimits(Thread& context, size_t stackBytesInUse) {
  context.usualStackLimit = std::max(context.lowestStackLimit, addressOf(&context) - stackBytesInUse - shallowBytes);
  if (!context.isPollRequested()) context.stackLimit = context.usualStackLimit;
  context.valueLimit = std::min(context.highestValueLimit, context.valueTop + (shallowBytes / sizeof(Slot)));
}

class Pool {
 public:
  // After `spare` has gone below zero.
  bool grow() {
    while (spare < 0) {
      const size_t added = space_.grow();
      if (added == 0) return false;
      spare += static_cast<ptrdiff_t>(added);
    }
    return true;
  }

  // Keeps one promise, and takes along some more slots that no other needs.
  ContinuationStack& take(std::vector<ContinuationStack*>& more) {
    if (warm_.empty()) warmUp();
    const auto pop = [&] {
      ContinuationStack* stack = warm_.back();
      warm_.pop_back();
      fewestWarm_ = std::min(fewestWarm_, warm_.size());
      return stack;
    };
    ContinuationStack& first = *pop();
    const auto wanted = static_cast<ptrdiff_t>(std::min(stacksMovedAtOnce, warm_.size()));
    if (spare.fetch_sub(wanted) < wanted) {
      spare += wanted;
    } else {
      std::generate_n(std::back_inserter(more), wanted, pop);
    }
    return first;
  }

  void giveBack(std::span<ContinuationStack* const> stacks) {
    warm_.insert(warm_.end(), stacks.begin(), stacks.end());
    spare += std::ssize(stacks);
  }

  // Lock words still name a thread that died with a monitor, so its slot is never used again.
  void discard(Continuation& continuation) {
    ContinuationStack& stack = *continuation.stack;
    stack.user = nullptr;
    if (continuation.state == State::Frozen) {
      const size_t stackWords = alignUp(continuation.stackBytes, alignof(Thread)) / sizeof(uintptr_t);
      std::vector<uintptr_t> copy(stackWords + (sizeof(Thread) / sizeof(uintptr_t)));
      const uintptr_t context = addressOf(&copy[stackWords]);
      continuation.frozen.unpack(wordsAt(context - continuation.stackBytes, continuation.stackBytes + keptContextBytes),
                                 {});
      countFrozen(-continuation.frozen.bytes());
      if (destroyContext(*reinterpret_cast<Thread*>(context))) return;
      cold_.push_back(&stack);
      spare++;
    } else if (destroyContext(*stack.context)) {
      evict(stack);
      releaseEvicted();
    } else {
      buildContext(stack);
      giveBack(std::array{&stack});
    }
  }

  void thaw(Continuation& continuation) {
    // A late request for a poll may have reached the empty page.
    std::ranges::fill(wordsAt(addressOf(continuation.context), keptContextBytes), 0);
    const auto [lower, upper] = partsOf(continuation);
    continuation.frozen.unpack(lower, upper);
    countFrozen(-std::exchange(continuation.frozen, {}).bytes());
    continuation.candidates = heap::Candidates();
    resetLimits(*continuation.context, continuation.stackBytes);
    recount(*continuation.stack);
    continuation.state = State::Parked;
  }

  void recount(ContinuationStack& stack) {
    residentBytes_ -= stack.residentBytes;
    residentBytes_ += stack.residentBytes = shallowCost + growthOf(*stack.context);
    isOverBudget.store(residentBytes_ > budget_, std::memory_order_relaxed);
    if (!std::exchange(stack.isQueued, true)) queue_.push_back(&stack);
  }

  void trim() {
    if (residentBytes_ <= budget_) return;
    const auto isEnough = [&] { return residentBytes_ + trimmedBytes <= budget_; };
    while (!isEnough() && !warm_.empty()) coolDown();
    for (size_t left = queue_.size(); left > 0 && !isEnough(); left--) {
      ContinuationStack& stack = *queue_.front();
      queue_.pop_front();
      if (Continuation* user = stack.user; user != nullptr && freeze(*user)) evict(stack);
      stack.isQueued = stack.residentBytes != 0;
      if (stack.isQueued) queue_.push_back(&stack);
    }
    releaseEvicted();
  }

  void releaseIdle() {
    for (size_t idle = std::min(fewestWarm_, warm_.size()); idle > 0; idle--) coolDown();
    fewestWarm_ = warm_.size();
    releaseEvicted();
  }

  [[nodiscard]] Continuation* userWithLock(uint32_t thinLock) const {
    return all_[(thinLock - firstContinuationLock) / lockStep].user;
  }

  // Three pages and a page table.
  const size_t shallowCost = 4 * pageSize();
  std::atomic<bool> isOverBudget{false};
  std::atomic<bool> hasFrozenTooMuch{false};
  // The slots that are in the pool or in the space, less the promises that are still to be kept.
  alignas(cacheLineBytes) std::atomic<ptrdiff_t> spare{0};
  alignas(cacheLineBytes) std::mutex lock;

 private:
  void buildContext(ContinuationStack& stack) {
    Thread& context = *new (stack.context) Thread;
    context.lowestStackLimit = addressOf(&context) - stackBytes_;
    context.valueTop = context.valueBase = reinterpret_cast<Slot*>(addressOf(&context) + contextBytes);
    context.highestValueLimit = context.valueBase + (valueStackFor(stackBytes_) / sizeof(Slot));
    context.mutator.beginContinuation(&context.stackLimit, addressOf(&context));
    resetLimits(context, 0);
    if (stack.residentBytes == 0) recount(stack);
  }

  // Slots are aligned alike, so contexts at one offset would compete for a few sets of the TLB, and their page table
  // entries for a few of the cache. What alignment adds to a slot is room to stagger them.
  void warmUp() {
    if (cold_.empty()) {
      const auto index = static_cast<uint32_t>(all_.size());
      ContinuationStack& stack = *cold_.emplace_back(&all_.emplace_back());
      stack.slot = space_.take();
      const size_t step = 2 * pageSize();
      const size_t offset = index % (((space_.slotBytes() - leastSlotBytes_) / step) + 1) * step;
      stack.context = reinterpret_cast<Thread*>(stack.slot + space_.slotBytes() - bytesAboveStack_ - offset);
      stack.thinLock = firstContinuationLock + (index * lockStep);
    }
    buildContext(*warm_.emplace_back(cold_.back()));
    cold_.pop_back();
  }

  void coolDown() {
    ContinuationStack& stack = *cold_.emplace_back(warm_.front());
    warm_.pop_front();
    destroyContext(*stack.context);
    evict(stack);
  }

  // False if it is not parked, or there is no memory for the copy.
  bool freeze(Continuation& continuation) {
    if (State parked = State::Parked; !continuation.state.compare_exchange_strong(parked, State::Frozen)) return false;
    try {
      clearDeadWords(continuation.context->topFrame);
      if (continuation.isUnsummarized) {
        found_.clear();
        addCandidates(found_, *continuation.context);
        continuation.candidates = found_;
      }
      const auto [lower, upper] = partsOf(continuation);
      continuation.frozen = PackedWords(lower, upper);
    } catch (const std::bad_alloc&) {
      continuation.state = State::Parked;
      return false;
    }
    countFrozen(continuation.frozen.bytes());
    return true;
  }

  void countFrozen(size_t change) {
    frozenBytes_ += change;
    hasFrozenTooMuch.store(frozenBytes_ > settings.maxHeapSize, std::memory_order_relaxed);
  }

  void evict(ContinuationStack& stack) {
    residentBytes_ -= std::exchange(stack.residentBytes, 0);
    evicted_.push_back(stack.slot);
  }

  void releaseEvicted() {
    space_.release(evicted_);
    evicted_.clear();
    isOverBudget.store(residentBytes_ > budget_, std::memory_order_relaxed);
  }

  const size_t stackBytes_ = alignUp(stackSizeFor(0), pageSize());
  // A switch costs mostly its misses in the TLB. So the context starts a page, which holds all of it that is busy.
  const size_t bytesAboveStack_ = alignUp(contextBytes + valueStackFor(stackBytes_) + valueStackSlack, pageSize());
  const uint64_t budget_ = settings.residentStackBytes != 0
                               ? settings.residentStackBytes
                               : std::max(leastBudget, settings.maxHeapSize / residentFraction);
  const size_t leastSlotBytes_ = nativeReserve + stackBytes_ + bytesAboveStack_;
  StackSpace space_{leastSlotBytes_, (lockword::ownerMask - firstContinuationLock) / lockStep};

  std::deque<ContinuationStack> all_;     // in the order of their locks
  std::deque<ContinuationStack*> queue_;  // each that is resident, and some that were, the oldest first
  std::deque<ContinuationStack*> warm_;   // free, each with a context; the last was freed last
  std::vector<ContinuationStack*> cold_;  // free, with no pages
  size_t fewestWarm_ = 0;
  uint64_t residentBytes_ = 0;
  size_t frozenBytes_ = 0;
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

bool promiseStack() {
  if (pool().hasFrozenTooMuch.load(std::memory_order_relaxed)) return false;
  if (pool().spare-- > 0 || LockedPool()->grow()) return true;
  pool().spare++;
  return false;
}

void takeStack(Carrier& carrier, Continuation& continuation) {
  std::vector<ContinuationStack*>& own = carrier.freeStacks;
  if (own.empty()) {
    continuation.stack = &LockedPool()->take(own);
  } else {
    continuation.stack = own.back();
    own.pop_back();
    if (++carrier.keptPromises == stacksMovedAtOnce) pool().spare += std::exchange(carrier.keptPromises, 0);
  }
  continuation.context = continuation.stack->context;
  continuation.stack->user.store(&continuation, std::memory_order_release);
  if (!own.empty()) prefetch(own.back()->context, SIZE_MAX);
}

void returnStack(Carrier& carrier, Continuation& continuation) {
  ContinuationStack& stack = *std::exchange(continuation.stack, nullptr);
  stack.user.store(nullptr, std::memory_order_relaxed);
  // One that is large must be where it can be trimmed.
  if (growthOf(*stack.context) != 0) {
    const LockedPool locked;
    locked->recount(stack);
    return locked->giveBack(std::array{&stack});
  }
  std::vector<ContinuationStack*>& own = carrier.freeStacks;
  own.push_back(&stack);
  if (own.size() < 2 * stacksMovedAtOnce) return;
  LockedPool()->giveBack(std::span(own).first(stacksMovedAtOnce));
  own.erase(own.begin(), own.begin() + stacksMovedAtOnce);
}

void discardStack(Continuation& continuation) {
  if (continuation.state == State::New) pool().spare++;
  if (continuation.stack != nullptr) LockedPool()->discard(continuation);
}

void thaw(Continuation& continuation) {
  const LockedPool locked;
  if (continuation.state == State::Frozen) locked->thaw(continuation);
}

void measureStack(Continuation& continuation) {
  const Thread& context = *continuation.context;
  continuation.stackBytes = addressOf(&context) - context.mutator.restingTop;
  continuation.valueBytes = (context.valueTop - context.valueBase) * sizeof(Slot);
  const size_t growth = growthOf(context);
  if (growth != 0 && pool().shallowCost + growth != continuation.stack->residentBytes)
    LockedPool()->recount(*continuation.stack);
}

void prefetchStack(const Continuation& continuation) { prefetch(continuation.context, continuation.stackBytes); }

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
