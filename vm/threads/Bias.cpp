#include "vm/threads/Bias.h"

#include <thread>

#include "vm/support/Settings.h"
#include "vm/threads/Registry.h"

namespace thresher {
namespace {

// The fences interrupt every processor that runs a thread of the program.
constexpr uint64_t usualExitsPerProcessor = 2048;

uint64_t exitsBeforeBias() {
  return settings.rebiasInterval != 0 ? settings.rebiasInterval : usualExitsPerProcessor * settings.processorCount;
}

}  // namespace

std::unique_lock<std::mutex> suspendBias(uint32_t thinLock) {
  Thread* owner = registry::contextWithLock(thinLock);
  if (owner == nullptr) return {};
  std::unique_lock guard(owner->carrier->biasMutex);
  if (owner->bias.owner.load(std::memory_order_relaxed) == Bias::suspended) return guard;
  owner->bias.owner = Bias::suspended;
  fenceAllThreads();
  while (owner->bias.isChanging) std::this_thread::yield();
  // Compiled code does not order the flag's store after the word's.
  fenceAllThreads();
  return guard;
}

void noteUnbiasedExit(Thread& thread) {
  Bias& bias = thread.bias;
  if (!settings.biasesLocks || thread.platform != &thread ||
      bias.owner.load(std::memory_order_relaxed) != Bias::suspended)
    return;
  if (++bias.exitsWhileSuspended < exitsBeforeBias()) return;
  bias.exitsWhileSuspended = 0;
  if (!canFenceAllThreads()) return;
  const std::scoped_lock guard(thread.carrier->biasMutex);
  bias.owner.store(thread.thinLock, std::memory_order_relaxed);
}

}  // namespace thresher
