// How long a thread has been blocked, and has waited. It is measured only when asked for, since it reads the clock.
#pragma once

#include <atomic>
#include <cstdint>
#include "vm/support/Clock.h"

namespace thresher {

enum class ThreadStatus : int32_t;

class Contention {
 public:
  static inline std::atomic<bool> isMeasured{false};

  // Charges the time since the last call to `status`, which the thread has had meanwhile. Any thread may call it.
  void charge(ThreadStatus status);
  void reset();

  [[nodiscard]] int64_t blockedMillis() const { return blockedNanos_ / nanosPerMilli; }
  [[nodiscard]] int64_t waitedMillis() const { return waitedNanos_ / nanosPerMilli; }

 private:
  std::atomic<int64_t> lastCharge_{0};
  std::atomic<int64_t> blockedNanos_{0};
  std::atomic<int64_t> waitedNanos_{0};
};

}  // namespace thresher
