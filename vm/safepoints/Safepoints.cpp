// A thread marks itself running and then looks for a request; a requester sets its flag and then looks at the threads.
// One must see the other, which takes a fence on each side. A blocked thread runs its own. For one in native code, the
// requester has the kernel run it, by membarrier.
#include "vm/safepoints/Safepoints.h"

#include <sched.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <condition_variable>
#include <thread>
#include <vector>
#include "vm/support/Clock.h"
#include "vm/support/Log.h"
#include "vm/support/Membarrier.h"

namespace thresher {
namespace {

// The bits of transitionFlags.
constexpr uint32_t stopRequested = 1;
constexpr uint32_t kernelGivesNoFence = 2;

// In a safeTop: the thread will run a fence before it looks for a request.
constexpr uintptr_t fencesItself = 1;

[[gnu::tls_model("initial-exec")]] thread_local Mutator* currentMutator = nullptr;
thread_local bool hasStoppedWorld = false;

[[gnu::noinline]] void runBelow(Mutator& mutator, uintptr_t tag, FunctionRef<void()> action) {
  const uintptr_t top = reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) | tag;
  mutator.becomeSafe(top);
  action();
  if (tag == fencesItself) {
    mutator.safeTop = 0;
    if (transitionFlags == 0) return;
  }
  mutator.startRunning(top);
}

[[gnu::noinline]] void runSafely(Mutator& mutator, uintptr_t tag, FunctionRef<void()> action) {
  __builtin_unwind_init();  // saves every callee-saved register in this frame
  runBelow(mutator, tag, action);
  std::atomic_signal_fence(std::memory_order_seq_cst);  // a tail call would give the frame up
}

}  // namespace

void fenceAllThreads() {
  if (runOnAllProcessors(Barrier::Memory)) return;
  // From now on each thread runs its own, and none gets a bias. Those that have just gone without one get time for
  // their stores to arrive.
  constexpr std::chrono::milliseconds storeLatency{20};
  transitionFlags |= kernelGivesNoFence;
  std::this_thread::sleep_for(storeLatency);
}

bool canFenceAllThreads() { return registerFor(Barrier::Memory) && (transitionFlags & kernelGivesNoFence) == 0; }

class World {
 public:
  static World& instance() {
    static World& world = *new World;
    return world;
  }

  void add(Mutator& mutator) {
    const std::scoped_lock guard(stopping_);
    mutators_.push_back(&mutator);
  }

  void remove(Mutator& mutator) {
    const std::scoped_lock guard(stopping_);
    std::erase(mutators_, &mutator);
  }

  void whileStopped(FunctionRef<void()> action, const char* purpose) {
    const std::scoped_lock guard(stopping_);
    const int64_t requested = monotonicNanos();
    stop();
    const int64_t reached = monotonicNanos();
    hasStoppedWorld = true;
    action();
    hasStoppedWorld = false;
    if (!isHalted) resume();
    const int64_t end = monotonicNanos();
    log(Topic::Safepoint,
        "Safepoint \"{}\", Time since last: {} ns, Reaching safepoint: {} ns, At safepoint: {} ns, Total: {} ns",
        purpose, requested - std::exchange(lastEnd_, end), reached - requested, end - reached, end - requested);
  }

  void halt() {
    stopping_.lock();
    stop();
    const std::scoped_lock guard(waitLock_);
    halter_ = std::this_thread::get_id();
    isHalted = true;
  }

  void awaitResumption(Mutator& mutator, uintptr_t top) {
    std::unique_lock guard(waitLock_);
    if ((transitionFlags & stopRequested) == 0 || halter_ == std::this_thread::get_id()) return;
    mutator.safeTop = top | fencesItself;
    waiters_++;
    resumed_.wait(guard, [] { return (transitionFlags & stopRequested) == 0; });
    mutator.safeTop = 0;
    if (--waiters_ == 0) drained_.notify_one();
  }

  void forEachStackRange(FunctionRef<void(uintptr_t, uintptr_t)> visit) const {
    for (const Mutator* attached : mutators_) {
      for (const Mutator* each = attached->innermost_; each != nullptr; each = each->outer_)
        each->forEachStackRange(visit);
    }
  }

  std::atomic<bool> isHalted{false};

 private:
  void stop() {
    if (!isHalted) {
      // Threads that the last stop held get to run first, or a series of stops would starve them.
      std::unique_lock guard(waitLock_);
      drained_.wait(guard, [&] { return waiters_ == 0; });
      transitionFlags |= stopRequested;
    }
    for (const Mutator* mutator : mutators_) {
      mutator->requestPoll();
    }
    if (awaitSafety() || (transitionFlags & kernelGivesNoFence) != 0) return;
    fenceAllThreads();
    awaitSafety();
  }

  // False if a thread that seems safe may have started to run.
  bool awaitSafety() {
    constexpr unsigned yieldsBeforeSleeping = 200;
    constexpr useconds_t napMicros = 50;
    bool isCertain = true;
    for (Mutator* mutator : mutators_) {
      const auto isStopped = [&] {
        const Mutator* innermost = mutator->innermost_;
        return (mutator->stoppedTop_ = innermost->safeTop) != 0 && mutator->innermost_ == innermost;
      };
      for (unsigned tries = 0; !isStopped(); tries++) {
        tries < yieldsBeforeSleeping ? sched_yield() : usleep(napMicros);
        mutator->requestPoll();
      }
      isCertain &= mutator->innermost_ == currentMutator || (mutator->stoppedTop_ & fencesItself) != 0;
    }
    return isCertain;
  }

  void resume() {
    std::unique_lock guard(waitLock_);
    transitionFlags &= ~stopRequested;
    guard.unlock();
    resumed_.notify_all();
  }

  // Held through a stop. The thread that halts the world keeps it, and may still collect.
  std::recursive_mutex stopping_;
  std::vector<Mutator*> mutators_;
  int64_t lastEnd_ = monotonicNanos();

  std::mutex waitLock_;  // stopRequested changes under it
  std::condition_variable resumed_;
  std::condition_variable drained_;
  size_t waiters_ = 0;
  std::thread::id halter_;
};

Mutator* Mutator::current() { return currentMutator; }

void Mutator::attach(std::atomic<uintptr_t>* pollWord, uintptr_t stackBase) {
  pollWord_ = pollWord;
  safeTop = stackBase_ = stackBase;
  segment = nullptr;
  World::instance().add(*this);
  currentMutator = this;
}

void Mutator::detach() {
  segment = nullptr;
  becomeSafe(stackBase_ | fencesItself);
  currentMutator = nullptr;
  World::instance().remove(*this);
}

void Mutator::beginContinuation(std::atomic<uintptr_t>* pollWord, uintptr_t stackBase) {
  pollWord_ = pollWord;
  restingTop = stackBase_ = stackBase;
  safeTop = 0;
}

// A continuation that has been left since may have lost its pages, and then reads as zero.
void Mutator::requestPoll() const {
  for (const Mutator* each : std::array<const Mutator*, 2>{this, innermost_}) {
    if (std::atomic<uintptr_t>* word = each->pollWord_) *word = pollRequested;
  }
}

// With no fence here, a request may miss the one that runs next. So requesters repeat it until it is answered.
// Not inlined, for the same reason as Thread::setCurrent.
[[gnu::noinline]] void Mutator::yieldTo(Mutator& next) {
  next.restingTop = 0;
  currentMutator = &next;
  attached_->innermost_.store(&next, std::memory_order_release);
}

void Mutator::enter(Mutator& inner) {
  inner.outer_ = this;
  inner.attached_ = attached_;
  yieldTo(inner);
}

void Mutator::leave() { yieldTo(*outer_); }

bool Mutator::isInNative() const {
  const uintptr_t top = safeTop;
  return top != 0 && (top & fencesItself) == 0;
}

void Mutator::forEachStackRange(FunctionRef<void(uintptr_t, uintptr_t)> visit) const {
  uintptr_t top = restingTop != 0 ? restingTop : attached_->stoppedTop_ & ~fencesItself;
  for (const StackSegment* each = segment; each != nullptr; each = each->previous) {
    visit(top, reinterpret_cast<uintptr_t>(each));
    top = each->previousTop;
  }
  visit(top, stackBase_);
}

void Mutator::callNative(FunctionRef<void()> function) { runSafely(*this, 0, function); }

void Mutator::awaitTurn(uintptr_t top) {
  safeTop = 0;  // with a fence, this time
  if ((transitionFlags & stopRequested) != 0) World::instance().awaitResumption(*this, top);
}

void runAsMutator(FunctionRef<void()> body) {
  Mutator mutator;
  mutator.attach(nullptr, reinterpret_cast<uintptr_t>(&mutator));
  mutator.startRunning();
  callApart(body);
  mutator.detach();
}

void whileBlocked(FunctionRef<void()> wait) {
  Mutator* mutator = currentMutator;
  mutator == nullptr || mutator->isSafe() ? wait() : runSafely(*mutator, fencesItself, wait);
}

void pollSafepoint() {
  if ((transitionFlags & stopRequested) != 0) [[unlikely]]
    whileBlocked([] {});
}

void stopTheWorld(FunctionRef<void()> action, const char* purpose) {
  whileBlocked([&] { World::instance().whileStopped(action, purpose); });
}

bool mayLoadReferences() {
  return currentMutator == nullptr || !currentMutator->isSafe() || hasStoppedWorld || isWorldHalted();
}

void forEachStackRange(FunctionRef<void(uintptr_t, uintptr_t)> visit) { World::instance().forEachStackRange(visit); }

void haltTheWorld() {
  whileBlocked([] { World::instance().halt(); });
}

bool isWorldHalted() { return World::instance().isHalted; }

}  // namespace thresher
