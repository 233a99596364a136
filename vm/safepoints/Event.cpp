#include "vm/safepoints/Event.h"

#include <algorithm>
#include <cerrno>
#include <limits>
#include "vm/support/Clock.h"

namespace thresher {
namespace {

constexpr int64_t millisPerSecond = 1000;

Deadline at(clockid_t clock, int64_t seconds, int64_t nanos) {
  Deadline deadline{.isSet = true, .clock = clock};
  deadline.time.tv_sec = std::min<int64_t>(seconds + (nanos / nanosPerSecond), std::numeric_limits<time_t>::max());
  deadline.time.tv_nsec = nanos % nanosPerSecond;
  return deadline;
}

Deadline after(int64_t seconds, int64_t nanos) {
  timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return at(CLOCK_MONOTONIC, now.tv_sec + seconds, now.tv_nsec + nanos);
}

}  // namespace

Deadline Deadline::afterNanos(int64_t nanos) { return after(nanos / nanosPerSecond, nanos % nanosPerSecond); }

Deadline Deadline::afterMillis(int64_t millis) {
  return after(millis / millisPerSecond, millis % millisPerSecond * nanosPerMilli);
}

Deadline Deadline::atEpochMillis(int64_t millis) {
  return at(CLOCK_REALTIME, millis / millisPerSecond, millis % millisPerSecond * nanosPerMilli);
}

bool Event::sleep(const Deadline& deadline) {
  while ((deadline.isSet ? sem_clockwait(&semaphore_, deadline.clock, &deadline.time) : sem_wait(&semaphore_)) != 0) {
    if (errno != EINTR) return false;
  }
  return true;
}

bool Event::take(const Deadline& deadline) {
  if (state_.fetch_sub(1) == given) return true;
  const bool woken = sleep(deadline);
  if (state_.exchange(empty) != given) return false;
  // A giver that came just after the deadline posts all the same.
  return woken || sleep(Deadline::never());
}

}  // namespace thresher
