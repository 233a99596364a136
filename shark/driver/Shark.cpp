// The compilation policy. The interpreter reports a method's calls in steps. One that its calls have made hot is
// compiled quickly, and that code goes on counting until it is worth optimising. One that is hot from its loops is
// optimised at once unless many others wait, and so is a loop that one activation has run for long. The cache is looked
// in much sooner, and again as the method gets hotter, since an entry may need a class that is not loaded yet.
#include "shark/driver/Shark.h"

#include <algorithm>
#include <mutex>

#include "shark/driver/CacheLookup.h"
#include "shark/driver/CompileQueue.h"
#include "shark/driver/LookupQueue.h"
#include "shark/driver/MethodPattern.h"
#include "shark/driver/OpenCache.h"
#include "shark/driver/Statistics.h"
#include "shark/host/Plugin.h"
#include "shark/support/Description.h"
#include "vm/code/CompiledCode.h"
#include "vm/code/Engines.h"
#include "vm/loading/ReadAhead.h"
#include "vm/support/Settings.h"
#include "vm/threads/Threads.h"

namespace thresher::shark {
namespace {

constexpr uint64_t largestStep = 250;
constexpr uint64_t iterationsPerCall = 4;  // for a method's hotness
// Multiples of the threshold.
constexpr uint64_t loopThresholdFactor = 15;
constexpr uint64_t optimizingFactor = 8;
constexpr uint64_t replacingFactor = 64;          // for a draft
constexpr uint64_t longestWaitInInterpreter = 8;  // in optimisations
// A program that has needed this much compiling spends its time in many methods that are only warm. Its thresholds are
// divided by these discounts. The queue takes such methods last.
constexpr uint64_t largeProgramNanos = 1'000'000'000;
constexpr uint64_t quickDiscount = 8;
constexpr uint64_t optimizedDiscount = 4;
// The hotness at the first look-up in the cache. By then one call has ended, and has resolved what it needed.
constexpr uint64_t firstLookup = 3;
constexpr uint64_t lookupGrowth = 3;

CompileQueue& queue() {
  static auto* const instance = new CompileQueue;
  return *instance;
}

LookupQueue& lookupQueue() {
  static auto* const instance = new LookupQueue;
  return *instance;
}

// The sum, which a race may leave a little short.
template <class T>
T accumulate(std::atomic<T>& total, T amount) {
  const T sum = total.load(std::memory_order_relaxed) + amount;
  total.store(sum, std::memory_order_relaxed);
  return sum;
}

bool hasBodyToCompile(const Method& method) {
  if (method.is(acc::Abstract) || method.linker != Linker::None) return false;
  // Under -Xcheck:jni, Zero ends each JNI call's checks.
  return !method.is(acc::Native) || method.builtin.load(std::memory_order_relaxed) != nullptr ||
         (method.nativeFunction.load(std::memory_order_relaxed) != nullptr && !settings.checksJni);
}

class Policy final : public Compiler {
 public:
  void methodEntered(Thread& thread, Method& method) override {
    if (step_ > History::unrecordedCalls && !History::hasRun(method) &&
        method.history.load(std::memory_order_relaxed) == nullptr)
      return method.callCountdown.store(History::unrecordedCalls - 1, std::memory_order_relaxed);
    History& history = History::of(method);
    const auto hotness = accumulate<uint64_t>(history.hotness, history.lastStep.load(std::memory_order_relaxed));
    const Task quick{&method, &history.start, Tier::Quick};
    const bool isAwaited = mayHaveCachedCode(quick);
    const auto step =
        isAwaited ? static_cast<int32_t>(std::min<uint64_t>(step_, (lookupGrowth - 1) * hotness + 1)) : step_;
    history.lastStep.store(step, std::memory_order_relaxed);
    accumulate<int64_t>(history.callsGranted, step);
    method.callCountdown.store(step - 1, std::memory_order_relaxed);
    if (!hasBodyToCompile(method)) return;
    if (hotness / thresholdFactorOf(quick) >= threshold(quickDiscount)) {
      const bool isHotFromLoops =
          hotness >= threshold_ && static_cast<uint64_t>(History::invocations(method)) < threshold_ / optimizingFactor;
      const bool skipsQuickTier = isHotFromLoops && queue().backlog() <= longestWaitInInterpreter;
      const bool optimizes =
          !compilesEverything_ && (!settings.tieredCompilation || skipsQuickTier || method.is(acc::Native));
      request(thread, {&method, &history.start, optimizes ? Tier::Optimized : Tier::Quick});
    } else if (isAwaited) {
      considerLookup(thread, quick, hotness);
    }
  }

  Code* loopRepeated(Thread& thread, Method& method, uint32_t bci, uint32_t stackDepth) override {
    History& history = History::of(method);
    method.loopCountdown.store(loopStep - 1, std::memory_order_relaxed);
    const uint64_t hotness = accumulate(history.hotness, loopStep / iterationsPerCall);
    if (hotness >= threshold_ && history.start.state.load(std::memory_order_relaxed) == EntryPoint::State::Idle) {
      // The next call reports at once.
      accumulate<int64_t>(history.callsGranted, -method.callCountdown.exchange(0, std::memory_order_relaxed));
    }
    if (method.code.load(std::memory_order_relaxed) == &method.interpreted)
      considerLookup(thread, {&method, &history.start, Tier::Quick}, hotness);
    if (stackDepth != 0) return nullptr;

    const int64_t invocation = History::invocations(method);
    if (history.loopInvocation.exchange(invocation, std::memory_order_relaxed) != invocation)
      history.loopIterations.store(0, std::memory_order_relaxed);
    const auto loopIterations = accumulate<uint64_t>(history.loopIterations, loopStep);
    EntryPoint& loop = history.loopAt(bci);
    if (const Task task{&method, &loop, Tier::Optimized, bci}; loop.code.load(std::memory_order_relaxed) == nullptr) {
      if (loopIterations / loopThresholdFactor < threshold_) {
        considerLookup(thread, task, loopIterations);
      } else if (request(thread, task)) {
        history.loopIterations.store(0, std::memory_order_relaxed);
      }
    }
    return loop.code.load(std::memory_order_acquire);
  }

  bool countdownEnded(Thread& thread, CompiledCode& code, bool inLoop) override {
    History& history = History::of(*code.method);
    // It is odd, so that a draft's samples do not keep falling on the same one of two receivers that take turns.
    const int32_t step = inLoop ? loopStep : (2 * step_) - 1;
    code.countdown.store(step - 1, std::memory_order_relaxed);
    const bool isInstalled = code.method->code.load(std::memory_order_relaxed) == &code;
    const bool isDraft = Description::of(code).identity.isDraft;
    if (const Task task{code.method, &history.start, Tier::Optimized, std::nullopt, isDraft}; isInstalled) {
      const auto hotness = accumulate<uint64_t>(history.hotness, step);
      if (isDraft) {
        Profile* profile = Profile::find(*code.method);
        const bool tookSamples = profile != nullptr && profile->takeSamples();
        const bool isStressed = tookSamples && settings.stressSeed != 0;  // so that short tests use them
        if (hotness / (isStressed ? 1 : replacingFactor) >= threshold_) request(thread, task);
      } else if (hotness / optimizingFactor / thresholdFactorOf(task) >= threshold(optimizedDiscount)) {
        request(thread, task);
      } else {
        considerLookup(thread, task, hotness);
      }
    }
    // Leaving helps only an activation whose code has been replaced.
    return inLoop && !isInstalled &&
           accumulate<uint64_t>(history.loopIterations, step) / loopThresholdFactor >= threshold_;
  }

 private:
  // A prime, so that reports do not keep falling on the same one of several nested loops.
  static constexpr int32_t loopStep = 251;

  [[nodiscard]] uint64_t threshold(uint64_t discount) const {
    return !waits_ && settings.processorCount > 1 && queue().nanosSpent() >= largeProgramNanos ? threshold_ / discount
                                                                                               : threshold_;
  }

  static bool mayHaveCachedCode(const Task& task) {
    using enum EntryPoint::CacheStatus;
    std::atomic<EntryPoint::CacheStatus>& cacheStatus = task.entryPoint->cacheStatus;
    if (cacheStatus.load(std::memory_order_relaxed) == Unknown)
      cacheStatus.store(mayBeCached(task) ? Some : None, std::memory_order_relaxed);
    return cacheStatus.load(std::memory_order_relaxed) == Some;
  }

  // A cached entry may need classes that load a little after the threshold, since the run that made it compiled with a
  // delay. So compiling waits longer while one is pending.
  static uint64_t thresholdFactorOf(const Task& task) {
    constexpr uint64_t whilePending = 4;
    return task.entryPoint->hasPendingEntry[static_cast<size_t>(task.tier)].load(std::memory_order_relaxed)
               ? whilePending
               : 1;
  }

  void considerLookup(Thread& thread, const Task& task, uint64_t hotness) const {
    std::atomic<uint64_t>& next = task.entryPoint->nextLookup;
    if (hotness < std::max(firstLookup, next.load(std::memory_order_relaxed)) || !mayHaveCachedCode(task) ||
        !claim(task))
      return;
    next.store(std::min(lookupGrowth * hotness, hotness + (hotness / 2) + threshold_), std::memory_order_relaxed);
    lookupQueue().add(task);
    if (waits_) blockThread(thread, [&] { lookupQueue().await(); });
  }

  bool request(Thread& thread, const Task& task) const {
    if (!claim(task)) return false;
    queue().add(task);
    if (waits_) blockThread(thread, [&] { queue().await(task); });
    return true;
  }

  static bool claim(const Task& task) {
    if (task.isVoid()) return false;
    EntryPoint::State idle = EntryPoint::State::Idle;
    if (task.entryPoint->state.load(std::memory_order_relaxed) != idle ||
        !task.entryPoint->state.compare_exchange_strong(idle, EntryPoint::State::Queued)) {
      return false;
    }
    if (!settings.compileOnly.empty() && !matchesAny(settings.compileOnly, task.method->qualifiedName())) {
      task.entryPoint->state.store(EntryPoint::State::Refused, std::memory_order_relaxed);
      return false;
    }
    return true;
  }

  bool compilesEverything_ = settings.mode == ExecutionMode::Compiled;
  bool waits_ = !settings.backgroundCompilation;
  uint64_t threshold_ = compilesEverything_ ? 0 : settings.compileThreshold;
  int32_t step_ = static_cast<int32_t>(std::clamp<uint64_t>(threshold_ / 4, 1, largestStep));
};

}  // namespace

void openCaches() {
  if (settings.mode != ExecutionMode::Interpreted) openCache();
  if (isCacheOpen()) startReadingAhead(loadClassList(), loadClassFiles);
}

void install() {
  if (settings.mode != ExecutionMode::Interpreted) engines.compiler = new Policy;
}

void shutDown() {
  queue().shutDown();
  if (const std::string classes = listForNextRun(); !classes.empty()) storeClassList(classes, filesForNextRun());
  static std::once_flag closed;
  std::call_once(closed, [] {
    takeLlvm().release();  // a snippet may be in the making
    printStatistics();
  });
  flushCache(true);
}

uint64_t compilationMillis() { return (queue().nanosSpent() + lookupQueue().nanosSpent()) / 1'000'000; }
std::string describeCompilations() { return queue().describeWork(); }

}  // namespace thresher::shark
