// The kernel signals whichever thread is using the processor. The handler copies that thread's methods into a free
// slot, where the collector sees them, and a thread of the sampler's own names them and passes them on.
#include "runtime/profiler/Sampler.h"

#include <fmt/core.h>
#include <pthread.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <ucontext.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <map>
#include <mutex>
#include <string_view>
#include <thread>
#include <utility>

#include "runtime/profiler/Names.h"
#include "vm/code/CompiledCode.h"
#include "vm/heap/Heap.h"
#include "vm/heap/Roots.h"
#include "vm/objects/Method.h"
#include "vm/safepoints/Event.h"
#include "vm/support/Clock.h"
#include "vm/support/Print.h"
#include "vm/threads/Thread.h"

namespace thresher::profiler {
namespace {

constexpr timeval samplingInterval{.tv_sec = 0, .tv_usec = 2000};  // or the kernel's tick, if that is longer

// What the handler saw.
struct RawSample {
  enum class State : uint8_t { Free, Filling, Full };

  void push(Method* method) {
    if (depth < methods.size()) methods[depth] = method;
    depth++;
  }

  std::atomic<State> state;
  Activity activity;  // OptimizedCode stands for both tiers
  int64_t nanoTime;
  uintptr_t instruction;
  uintptr_t topEntry;  // of the innermost frame's code
  // Of `methods`, how many that frame's position adds. It is the position of its latest call, which may have returned.
  size_t inlinedInTop;
  size_t depth;
  std::array<Method*, 512> methods;  // innermost first
};

uintptr_t interruptedInstruction([[maybe_unused]] const void* context) {
#ifdef THRESHER_PC
  return static_cast<const ucontext_t*>(context)->uc_mcontext.THRESHER_PC;
#else
  return 0;  // a target without a row has no compiled code
#endif
}

Activity currentActivity(const Thread* thread) {
  std::array<char, 16> buffer{};
  prctl(PR_GET_NAME, buffer.data());
  const std::string_view name = buffer.data();
  if (heap::isCollecting() || (thread == nullptr && name.starts_with("GC-"))) return Activity::Collector;
  if (thread == nullptr) return name.starts_with("Shark") ? Activity::Compilers : Activity::Native;
  if (thread->mutator.isSafe()) return Activity::Native;
  return thread->isInZero.load(std::memory_order_relaxed) ? Activity::Zero : Activity::OptimizedCode;
}

// Unlike walkFrames, it must expect a frame whose position has never been written.
void copyFrames(const Frame* top, RawSample& raw) {
  for (const Frame* frame = top; frame != nullptr && raw.depth <= raw.methods.size(); frame = frame->previous) {
    Method* method = frame->code->method;
    if (frame->code != &method->interpreted && !method->is(acc::Native)) {
      const auto& positions = static_cast<CompiledCode*>(frame->code)->description->positions;
      for (size_t at = placeOfCall(frame->position);
           at < positions.size() && positions[at].caller != InlinedPosition::outermost; at = positions[at].caller) {
        raw.push(positions[at].method);
      }
    }
    if (frame == top) {
      raw.inlinedInTop = raw.depth;
      raw.topEntry = reinterpret_cast<uintptr_t>(frame->code->entry);
    }
    raw.push(method);
  }
}

class Sampler final : public CodeObserver {
 public:
  explicit Sampler(const std::vector<Report*>& reports) : reports_(reports) {}

  void placed(const PlacedCode& code) override {
    const auto start = reinterpret_cast<uintptr_t>(code.memory.data());
    const std::scoped_lock guard(lock_);
    codeByEnd_[start + code.memory.size()] = {start, printable(code.method.qualifiedName()),
                                              code.isOptimized ? Activity::OptimizedCode : Activity::QuickCode};
  }

  // In the signal handler.
  void take(const void* context) {
    RawSample& raw = rawSamples_[taken_++ % rawSamples_.size()];
    if (auto free = RawSample::State::Free; !raw.state.compare_exchange_strong(free, RawSample::State::Filling)) {
      lost_++;
      return;
    }
    const Thread* thread = Thread::current();
    raw.activity = currentActivity(thread);
    raw.nanoTime = monotonicNanos();
    raw.instruction = interruptedInstruction(context);
    raw.topEntry = raw.inlinedInTop = raw.depth = 0;
    if (thread != nullptr) copyFrames(thread->topFrame, raw);
    raw.state = RawSample::State::Full;
    arrived_.give();
  }

  void serve() {
    pthread_setname_np(pthread_self(), "Sampler");
    while (arrived_.take()) {
      const std::scoped_lock guard(lock_);
      drain();
    }
  }

  void finish() {
    const std::scoped_lock guard(lock_);
    drain();
    for (Report* report : std::exchange(reports_, {})) report->finish();
    if (lost_ != 0) printTo(stderr, "Thresher warning: {} of {} samples were lost\n", lost_.load(), taken_.load());
  }

 private:
  struct KnownCode {
    uintptr_t start;
    std::string method;
    Activity tier;
  };

  [[nodiscard]] const KnownCode* codeAt(uintptr_t address) const {
    const auto found = codeByEnd_.upper_bound(address);
    return found != codeByEnd_.end() && found->second.start <= address ? &found->second : nullptr;
  }

  [[nodiscard]] Sample interpret(const RawSample& raw) const {
    Sample sample{raw.nanoTime, raw.activity, {}, raw.depth > raw.methods.size(), false};
    const KnownCode* running = codeAt(raw.instruction);
    const KnownCode* top = codeAt(raw.topEntry);
    // Code that seldom calls has no frame.
    const bool isCallee = running != nullptr && running != top;
    for (size_t i = std::min(raw.depth, raw.methods.size()); i > (isCallee ? 0 : raw.inlinedInTop); i--) {
      sample.methods.push_back(printable(raw.methods[i - 1]->qualifiedName()));
    }
    if (isCallee) sample.methods.push_back(running->method);
    if (running != nullptr) {
      sample.activity = running->tier;
    } else if (sample.activity == Activity::OptimizedCode && codeByEnd_.empty()) {
      sample.activity = Activity::Zero;  // on its way there
    } else if (sample.activity == Activity::OptimizedCode) {
      sample.isInRuntime = true;
      if (top != nullptr) sample.activity = top->tier;
    }
    return sample;
  }

  void drain() {
    for (RawSample& raw : rawSamples_) {
      if (raw.state != RawSample::State::Full) continue;
      const Sample sample = interpret(raw);
      for (Report* report : reports_) report->add(sample);
      raw.methods.fill(nullptr);
      raw.state = RawSample::State::Free;
    }
  }

  RootVector<RawSample> rawSamples_ = RootVector<RawSample>(64);
  std::atomic<size_t> taken_{0};
  std::atomic<size_t> lost_{0};
  Event arrived_;

  std::mutex lock_;
  std::vector<Report*> reports_;
  std::map<uintptr_t, KnownCode> codeByEnd_;
};

Sampler* sampler = nullptr;

}  // namespace

void startSampling(const std::vector<Report*>& reports) {
  sampler = new Sampler(reports);
  codeObservers.push_back(sampler);
  std::thread([] { sampler->serve(); }).detach();
  std::atexit([] {
    constexpr itimerval never{};
    setitimer(ITIMER_PROF, &never, nullptr);
    sampler->finish();
  });

  struct sigaction action{};
  action.sa_sigaction = [](int /*signal*/, siginfo_t* /*details*/, void* context) {
    const int saved = errno;
    sampler->take(context);
    errno = saved;
  };
  action.sa_flags = SA_RESTART | SA_SIGINFO;
  sigaction(SIGPROF, &action, nullptr);
  constexpr itimerval timer{samplingInterval, samplingInterval};
  setitimer(ITIMER_PROF, &timer, nullptr);
}

}  // namespace thresher::profiler
