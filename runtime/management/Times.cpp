// The kernel signals whichever thread is using the processor, and the handler counts what that thread is doing.
#include "runtime/management/Times.h"

#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/time.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <ctime>
#include <numeric>
#include <string_view>

#include "vm/heap/Heap.h"
#include "vm/threads/Thread.h"

namespace thresher {
namespace {

enum class Activity : uint8_t { Zero, CompiledCode, Native, Compilers, Collector };
constexpr std::array activityNames{"Zero", "Compiled code", "Native code", "Compilers", "Collector"};

std::array<std::atomic<uint32_t>, activityNames.size()> samples{};

Activity currentActivity() {
  std::array<char, 16> buffer{};
  prctl(PR_GET_NAME, buffer.data());
  const std::string_view name = buffer.data();
  if (name == "Shark") return Activity::Compilers;
  if (name.starts_with("GC-") || heap::isCollecting()) return Activity::Collector;
  const Thread* thread = Thread::current();
  if (thread == nullptr || thread->frozen.load(std::memory_order_relaxed) != 0) return Activity::Native;
  return thread->isInZero.load(std::memory_order_relaxed) ? Activity::Zero : Activity::CompiledCode;
}

void printTimes() {
  const double seconds = static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
  const double total = std::max(1.0, std::accumulate(samples.begin(), samples.end(), 0.0));
  fmt::print(stderr, "Processor time: {:.2f} s\n", seconds);
  for (size_t i = 0; i < samples.size(); i++) {
    const double share = samples[i] / total;
    fmt::print(stderr, "  {:14}{:8.2f} s {:5.1f}%\n", activityNames[i], share * seconds, 100 * share);
  }
}

}  // namespace

void sampleTimes() {
  struct sigaction action{};
  action.sa_handler = [](int /*signal*/) { samples[static_cast<size_t>(currentActivity())]++; };
  action.sa_flags = SA_RESTART;
  sigaction(SIGPROF, &action, nullptr);
  constexpr timeval interval{.tv_sec = 0, .tv_usec = 2000};
  constexpr itimerval timer{interval, interval};
  setitimer(ITIMER_PROF, &timer, nullptr);
  std::atexit(printTimes);
}

}  // namespace thresher
