// The threads that help with a trace during a pause. They sleep until the pausing thread has more work than it soon
// finishes, and one that wakes late delays nothing.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <vector>

#include "vm/generational/Marker.h"

namespace thresher::generational {

class Workers {
 public:
  Workers(const Space& space, Allocator& allocator)
      : space_(space), allocator_(allocator), findings_(space, allocator, {}) {}

  // Scans until the marker's stack is empty, and gives true; or until the deadline, by CLOCK_MONOTONIC.
  bool drain(Marker& marker, int64_t deadline = INT64_MAX);

 private:
  void serve();
  void work(Marker& marker, int64_t deadline);
  void share(Marker& marker);
  void takePacket(Marker& marker);

  const Space& space_;
  Allocator& allocator_;
  bool hasStarted_ = false;
  std::atomic<int> hungry_{0};  // threads that wait, less the packets that wait for them

  std::mutex lock_;
  std::condition_variable changed_;
  std::vector<std::vector<Marker::Work>> packets_;
  std::vector<Marker*> helpers_;
  Marker findings_;  // with the mode of the present trace, and what helpers have left
  int64_t deadline_ = 0;
  unsigned busyHelpers_ = 0;
};

}  // namespace thresher::generational
