// The thread that traces the old cells while the program runs.
#pragma once

#include <atomic>
#include <mutex>

#include "vm/generational/Marker.h"
#include "vm/safepoints/Event.h"

namespace thresher::generational {

class ConcurrentMarking {
 public:
  explicit ConcurrentMarking(Marker& marker) : marker_(marker) {}

  // Between these two the thread stands still, and the marker is the caller's.
  void suspend();
  void resume(bool hasWork);
  // While it is suspended: whether the thread had run out of work.
  [[nodiscard]] bool hasCaughtUp() const { return hasCaughtUp_; }

 private:
  void serve();

  Marker& marker_;
  std::mutex turn_;
  std::atomic<bool> isTurnWanted_{false};
  Event workAdded_;
  bool hasThread_ = false;
  bool hasCaughtUp_ = true;
};

}  // namespace thresher::generational
