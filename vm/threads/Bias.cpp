#include "vm/threads/Bias.h"

#include <algorithm>
#include <thread>

#include "vm/support/Clock.h"
#include "vm/support/Settings.h"
#include "vm/threads/Registry.h"

namespace thresher {
namespace {

// The fences interrupt every processor that runs a thread of the program.
constexpr uint64_t leastExitsPerProcessor = 2048;
constexpr int64_t worthwhileNanos = 10 * nanosPerMilli;
constexpr int mostBackoff = 10;

}  // namespace

std::unique_lock<std::mutex> suspendBias(uint32_t thinLock) {
  Thread* owner = registry::contextWithLock(thinLock);
  if (owner == nullptr) return {};
  std::unique_lock guard(owner->carrier->biasMutex);
  if (owner->bias.owner.load(std::memory_order_relaxed) == Bias::suspended) return guard;
  const bool wasWorthwhile = monotonicNanos() - owner->carrier->biasedSince >= worthwhileNanos;
  owner->bias.backoff = std::clamp(owner->bias.backoff + (wasWorthwhile ? -1 : 1), 0, mostBackoff);
  owner->bias.owner = Bias::suspended;
  fenceAllThreads();
  while (owner->bias.isChanging) std::this_thread::yield();
  // Compiled code does not order the flag's store after the word's.
  fenceAllThreads();
  return guard;
}

uint32_t exitsBeforeBias(const Bias& bias) {
  const uint64_t usual = leastExitsPerProcessor * settings.processorCount
                         << bias.backoff.load(std::memory_order_relaxed);
  return std::min<uint64_t>(settings.rebiasInterval != 0 ? settings.rebiasInterval - 1 : usual, UINT32_MAX);
}

void noteUnbiasedExit(Thread& thread) {
  Bias& bias = thread.bias;
  // Where there is never a bias, the count wraps around.
  if (bias.exitsUntilDue-- != 0 || !settings.biasesLocks || thread.platform != &thread) return;
  bias.exitsUntilDue = exitsBeforeBias(bias);
  if (bias.owner.load(std::memory_order_relaxed) != Bias::suspended || !canFenceAllThreads()) return;
  const std::scoped_lock guard(thread.carrier->biasMutex);
  thread.carrier->biasedSince = monotonicNanos();
  bias.owner.store(thread.thinLock, std::memory_order_relaxed);
}

}  // namespace thresher
