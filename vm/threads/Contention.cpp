#include "vm/threads/Contention.h"

#include "vm/support/Clock.h"
#include "vm/threads/Carrier.h"

namespace thresher {

void Contention::charge(ThreadStatus status) {
  const int64_t now = monotonicNanos();
  const int64_t nanos = now - lastCharge_.exchange(now);
  switch (status) {
    case ThreadStatus::New:
    case ThreadStatus::Terminated:
    case ThreadStatus::Runnable: break;
    case ThreadStatus::Blocked: blockedNanos_ += nanos; break;
    default: waitedNanos_ += nanos;
  }
}

void Contention::reset() {
  lastCharge_ = monotonicNanos();
  blockedNanos_ = waitedNanos_ = 0;
}

}  // namespace thresher
