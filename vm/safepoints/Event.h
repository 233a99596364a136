// A binary semaphore that any thread may give and a single thread takes. Giving takes no lock, so the collector may do
// it with the world stopped. An Event is never destroyed, since a giver may come late.
#pragma once

#include <semaphore.h>

#include <atomic>
#include <cstdint>
#include <ctime>

namespace thresher {

struct Deadline {
  static Deadline never() { return {}; }
  static Deadline afterNanos(int64_t nanos);
  static Deadline afterMillis(int64_t millis);
  static Deadline atEpochMillis(int64_t millis);

  bool isSet = false;
  clockid_t clock = CLOCK_MONOTONIC;
  timespec time{};
};

class Event {
 public:
  Event() { sem_init(&semaphore_, 0, 0); }
  Event(const Event&) = delete;
  Event& operator=(const Event&) = delete;

  void give() {
    if (state_.exchange(given) == awaited) sem_post(&semaphore_);
  }
  bool tryTake() { return state_.load(std::memory_order_relaxed) == given && state_.exchange(empty) == given; }
  // False if the deadline came first.
  bool take(const Deadline& deadline = Deadline::never());

 private:
  static constexpr int awaited = -1, empty = 0, given = 1;

  bool sleep(const Deadline& deadline);

  std::atomic<int> state_{empty};
  sem_t semaphore_;
};

}  // namespace thresher
