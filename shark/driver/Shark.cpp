// When to compile. The interpreter reports in steps. A method that its calls have made hot is compiled quickly, and
// that code goes on counting until it is worth optimising. One that is hot from its loops is optimised at once, and so
// is a loop that one activation has gone round for long.
#include "shark/Shark.h"

#include <algorithm>

#include "shark/driver/CompileQueue.h"
#include "shark/driver/MethodPattern.h"
#include "vm/code/CompiledCode.h"
#include "vm/code/Engines.h"
#include "vm/support/Settings.h"
#include "vm/threads/Threads.h"

namespace thresher::shark {
namespace {

constexpr uint64_t largestStep = 250;
constexpr uint64_t iterationsPerCall = 4;  // for a method's heat
// Multiples of the threshold.
constexpr uint64_t loopThresholdFactor = 15;
constexpr uint64_t optimizingFactor = 8;

CompileQueue& queue() {
  static auto* const instance = new CompileQueue;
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
  return !method.is(acc::Native) || method.builtin.load(std::memory_order_relaxed) != nullptr ||
         method.nativeFunction.load(std::memory_order_relaxed) != nullptr;
}

class Policy final : public Compiler {
 public:
  void methodEntered(Thread& thread, Method& method) override {
    History& history = History::of(method);
    const bool isFirst = history.callsGranted.load(std::memory_order_relaxed) == 0;
    accumulate<int64_t>(history.callsGranted, step_);
    method.callCountdown.store(step_ - 1, std::memory_order_relaxed);
    if (accumulate<uint64_t>(history.heat, isFirst ? 1 : step_) >= threshold_ && hasBodyToCompile(method)) {
      const bool isHotFromLoops = static_cast<uint64_t>(History::invocations(method)) < threshold_ / optimizingFactor;
      const bool optimizes =
          !compilesEverything_ && (!settings.tieredCompilation || isHotFromLoops || method.is(acc::Native));
      request(thread, {&method, &history.start, optimizes ? Tier::Optimized : Tier::Quick});
    }
  }

  Code* loopRepeated(Thread& thread, Method& method, uint32_t bci, uint32_t stackDepth) override {
    History& history = History::of(method);
    method.loopCountdown.store(loopStep - 1, std::memory_order_relaxed);
    if (accumulate(history.heat, loopStep / iterationsPerCall) >= threshold_ &&
        history.start.state.load(std::memory_order_relaxed) == EntryPoint::State::Idle) {
      // The next call reports at once.
      accumulate<int64_t>(history.callsGranted, -method.callCountdown.exchange(0, std::memory_order_relaxed));
    }
    if (stackDepth != 0) return nullptr;

    const int64_t invocation = History::invocations(method);
    if (history.streakInvocation.exchange(invocation, std::memory_order_relaxed) != invocation)
      history.streak.store(0, std::memory_order_relaxed);
    const bool isLong = accumulate<uint64_t>(history.streak, loopStep) / loopThresholdFactor >= threshold_;
    EntryPoint& loop = history.loopAt(bci);
    if (isLong && loop.code.load(std::memory_order_relaxed) == nullptr &&
        request(thread, {&method, &loop, Tier::Optimized, bci}))
      history.streak.store(0, std::memory_order_relaxed);
    return loop.code.load(std::memory_order_acquire);
  }

  bool countdownEnded(Thread& thread, CompiledCode& code, bool inLoop) override {
    History& history = History::of(*code.method);
    const int32_t step = inLoop ? loopStep : 2 * step_;
    code.countdown.store(step - 1, std::memory_order_relaxed);
    const bool isInstalled = code.method->code.load(std::memory_order_relaxed) == &code;
    if (isInstalled && accumulate<uint64_t>(history.heat, step) / optimizingFactor >= threshold_) {
      request(thread, {code.method, &history.start, Tier::Optimized});
    }
    // Only an activation that has outlived its code gains by leaving it.
    return inLoop && !isInstalled && accumulate<uint64_t>(history.streak, step) / loopThresholdFactor >= threshold_;
  }

 private:
  // A prime, so that reports do not keep falling on the same one of several nested loops.
  static constexpr int32_t loopStep = 251;

  bool request(Thread& thread, const Task& task) const {
    EntryPoint::State idle = EntryPoint::State::Idle;
    if (task.entryPoint->state.load(std::memory_order_relaxed) != idle ||
        !task.entryPoint->state.compare_exchange_strong(idle, EntryPoint::State::Queued)) {
      return false;
    }
    if (!settings.compileOnly.empty() && !matchesAny(settings.compileOnly, task.method->qualifiedName())) {
      task.entryPoint->state.store(EntryPoint::State::Refused, std::memory_order_relaxed);
      return false;
    }
    queue().add(task);
    if (waits_) blockThread(thread, [&] { queue().await(task); });
    return true;
  }

  bool compilesEverything_ = settings.mode == ExecutionMode::Compiled;
  bool waits_ = !settings.backgroundCompilation;
  uint64_t threshold_ = compilesEverything_ ? 0 : settings.compileThreshold;
  int32_t step_ = static_cast<int32_t>(std::clamp<uint64_t>(threshold_ / 4, 1, largestStep));
};

}  // namespace

void install() {
  if (settings.mode != ExecutionMode::Interpreted) engines.compiler = new Policy;
}

void shutDown() { queue().shutDown(); }
uint64_t compilationMillis() { return queue().millisSpent(); }
std::string describeCompilations() { return queue().describeWork(); }

}  // namespace thresher::shark
