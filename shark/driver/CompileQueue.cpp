#include "shark/driver/CompileQueue.h"

#include <fmt/core.h>
#include <malloc.h>

#include <algorithm>
#include <bit>
#include <chrono>
#include <cmath>

#include "shark/driver/OpenCache.h"
#include "shark/driver/Remote.h"
#include "shark/host/Plugin.h"
#include "vm/heap/Heap.h"
#include "vm/safepoints/Safepoints.h"
#include "vm/support/Background.h"
#include "vm/support/ExitHook.h"
#include "vm/support/Print.h"
#include "vm/support/Settings.h"

namespace thresher::shark {
namespace {

uint64_t llvmThreadLimit() {
  return settings.compilerCount != 0 ? settings.compilerCount : std::clamp<uint64_t>(settings.processorCount / 2, 1, 8);
}

// One that waits for a server needs no processor.
uint64_t threadLimit() {
  constexpr uint64_t requestsInFlight = 4;
  const bool addsThreads = settings.compilerCount == 0 && !settings.server.empty();
  return std::max(llvmThreadLimit(), addsThreads ? requestsInFlight : 0);
}

constexpr std::chrono::seconds coolingTime{2};
constexpr std::chrono::microseconds reviewIntervalPerTask{5};

thread_local bool hasEnteredLlvm = false;

uint64_t hotnessOf(const Task& task) { return History::of(*task.method).hotness.load(std::memory_order_relaxed); }

// The gain of compiling for its cost, by the heat of the method. The quick tier's cost is mostly fixed, while a longer
// method tends to do more in each call.
double worthOf(const Task& task) {
  constexpr double gainOverInterpreter = 3;
  constexpr double cheapness = 32;        // of the quick tier, beside a method with all that it inlines
  constexpr double smallnessOfGain = 12;  // over a draft
  constexpr double usualLength = 20;      // in bytes
  if (task.replacesDraft) return 1 / smallnessOfGain;
  const double gain = task.isInterpreted() ? gainOverInterpreter : 1;
  if (task.tier != Tier::Quick) return gain;
  const auto length = static_cast<double>(task.method->info->code.size());
  return gain * cheapness * std::sqrt((1 + (length / usualLength)) / 2);
}

Backend* openBackend() {
  std::string error;
  Backend* backend = openPlugin(error);
  static std::atomic_flag warned;
  if (backend == nullptr && !warned.test_and_set())
    printTo(stderr, "Thresher: warning: everything stays interpreted: {}\n", error);
  return backend;
}

}  // namespace

void CompileQueue::add(const Task& task) {
  const std::scoped_lock guard(lock_);
  waiting_.push_back({task, Heat(hotnessOf(task)), worthOf(task), std::chrono::steady_clock::now()});
  methods_.push_back(task.method);
  if (idleThreads_ == 0 && threads_ < threadLimit()) {
    if (startInBackground("Shark", [this] { runAsMutator([this] { work(); }); })) threads_++;
    // With no thread to be had, the method waits for the next time that it is hot.
    if (threads_ == 0)
      remove(waiting_.size() - 1).entryPoint->state.store(EntryPoint::State::Idle, std::memory_order_release);
  }
  added_.notify_one();
}

Task CompileQueue::remove(size_t index) {
  const Task task = std::exchange(waiting_[index], waiting_.back()).task;
  waiting_.pop_back();
  methods_[index] = methods_.back();
  methods_.back() = nullptr;
  methods_.pop_back();
  return task;
}

// Ranks the tasks again, and drops the methods that are no longer getting hotter. Most often their callers have been
// compiled meanwhile, and have inlined them.
void CompileQueue::review() {
  const auto now = std::chrono::steady_clock::now();
  if (now - lastReview_ < reviewIntervalPerTask * waiting_.size()) return;
  const double shareLeft = Heat::shareLeft(now - lastReview_, std::chrono::nanoseconds(nanosSpent()));
  lastReview_ = now;
  for (size_t i = waiting_.size(); i-- > 0;) {
    Waiting& each = waiting_[i];
    const uint64_t hotness = hotnessOf(each.task);
    if (each.heat.update(hotness, shareLeft)) {
      each.worth = worthOf(each.task);
      each.lastWarmed = now;
    } else if (now - each.lastWarmed > coolingTime) {
      History::of(*each.task.method).hotness.store(hotness / 2, std::memory_order_relaxed);
      each.task.entryPoint->state.store(EntryPoint::State::Idle, std::memory_order_release);
      remove(i);
    }
  }
}

// Waiting for the entry point to be Idle would not do: another thread may have queued it for a cache look-up since.
void CompileQueue::await(const Task& task) {
  std::unique_lock guard(lock_);
  finished_.wait(guard, [&] {
    return closed_ ||
           (std::ranges::count(methods_, task.method) == 0 && std::ranges::count(running_, task.method) == 0);
  });
}

// A short program ends while LLVM is still being opened, and would add only one method to the cache in each run. So
// the queue gets a moment more.
void CompileQueue::shutDown() {
  constexpr std::chrono::milliseconds forTheTaskInHand{100};
  constexpr std::chrono::milliseconds forTheRest{20};
  std::unique_lock guard(lock_);
  if (isCacheOpen() && !waiting_.empty()) {
    finished_.wait_for(guard, forTheTaskInHand);
    finished_.wait_for(guard, forTheRest, [&] { return waiting_.empty() && running_.empty(); });
  }
  closed_ = true;
  finished_.notify_all();
  finished_.wait(guard, [&] { return threadsInLlvm_ == 0; });
}

std::string CompileQueue::describeWork() {
  std::string names;
  const std::unique_lock guard(lock_, std::try_to_lock);  // a crash may have interrupted its holder
  if (!guard.owns_lock()) return names;
  for (const Method* method : running_) names += (names.empty() ? "" : ", ") + method->qualifiedName();
  return names;
}

// The thread holds no lock in LLVM, and collections go on without it. After shutDown it stops here. Otherwise it
// counts as in LLVM until its task ends, so that what it makes reaches the cache.
void CompileQueue::inLlvm(FunctionRef<void()> action) {
  whileBlocked([&] {
    std::unique_lock guard(lock_);
    finished_.wait(guard, [&] { return hasEnteredLlvm || (!closed_ && threadsInLlvm_ < llvmThreadLimit()); });
    if (!std::exchange(hasEnteredLlvm, true)) threadsInLlvm_++;
    guard.unlock();
    const std::shared_lock alongside = shareLlvm();
    action();
    // LLVM registers most of its destructors during its first uses.
    if (std::has_single_bit(++usesOfLlvm_)) renewExitHook();
  });
}

// Opening LLVM takes as long as a short program does, and the exit waits for it. Unless a cache will carry the code to
// later runs, a few methods that have barely become hot are not worth that.
void CompileQueue::awaitDemand() {
  constexpr uint64_t thresholdsWorthIt = 16;
  constexpr std::chrono::milliseconds nap{2};
  constexpr int mostNaps = 50;
  if (isCacheOpen() || !settings.backgroundCompilation) return;
  std::unique_lock guard(lock_);
  for (int naps = 0; naps < mostNaps && usesOfLlvm_ == 0; naps++) {
    uint64_t hotness = 0;
    for (const Waiting& each : waiting_) hotness += hotnessOf(each.task);
    if (hotness / thresholdsWorthIt >= settings.compileThreshold) return;
    added_.wait_for(guard, nap);
  }
}

// New entries of the cache are written when there are many, or when there is nothing else to do. Then too the memory
// that compiling has freed goes back to the system.
void CompileQueue::awaitTasks() {
  constexpr size_t mostUnwrittenBytes = size_t{4} << 20;
  constexpr std::chrono::seconds lull{2};
  const auto hasTasks = [&] { return !waiting_.empty(); };
  sendShared();
  if (unwrittenCacheBytes() > mostUnwrittenBytes) flushCache(false);
  std::unique_lock guard(lock_);
  idleThreads_++;
  if (!added_.wait_for(guard, lull, hasTasks)) {
    guard.unlock();
    if (unwrittenCacheBytes() != 0) flushCache(false);
    malloc_trim(0);
    guard.lock();
  }
  added_.wait(guard, hasTasks);
  idleThreads_--;
}

void CompileQueue::work() {
  std::optional<Backend*> backend;  // opened when the cache first fails
  whileBlocked([&] { awaitDemand(); });
  while (true) {
    whileBlocked([&] { awaitTasks(); });
    compileHottest([&](const Graph& graph, const BackendOptions& options) {
      std::optional<Emitted> emitted = compileRemotely(graph, options);
      if (emitted) return emitted;
      inLlvm([&] {
        if (!backend) backend = openBackend();
        if (*backend != nullptr) emitted = (*backend)->compile(graph, options);
      });
      return emitted;
    });
  }
}

void CompileQueue::compileHottest(Emit emit) {
  std::unique_lock guard(lock_);
  if (settings.backgroundCompilation) review();
  backlog_ = 0;
  if (waiting_.empty()) return;
  const Task task = remove(std::ranges::max_element(waiting_, {}, &Waiting::priority) - waiting_.begin());
  backlog_ = std::ranges::count_if(
      waiting_, [](const Waiting& x) { return x.task.tier == Tier::Optimized && !x.task.replacesDraft; });
  const auto entry = running_.insert(running_.end(), task.method);
  guard.unlock();

  const auto start = std::chrono::steady_clock::now();
  compile(task, backlog(), emit);
  nanosSpent_ += std::chrono::nanoseconds(std::chrono::steady_clock::now() - start).count();

  guard.lock();
  running_.erase(entry);
  if (std::exchange(hasEnteredLlvm, false)) threadsInLlvm_--;
  finished_.notify_all();
  heap::keepAlive(task.method);
}

}  // namespace thresher::shark
