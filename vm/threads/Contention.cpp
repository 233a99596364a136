#include "vm/threads/Contention.h"

#include <chrono>

#include "vm/threads/Carrier.h"

namespace thresher {
namespace {

int64_t nanosNow() { return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count(); }

}  // namespace

void Contention::charge(ThreadStatus status) {
  const int64_t now = nanosNow();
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
  lastCharge_ = nanosNow();
  blockedNanos_ = waitedNanos_ = 0;
}

}  // namespace thresher
