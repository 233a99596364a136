// A lock that is held for less time than it takes to put a thread to sleep and to wake it. A thread spins for it first.
#pragma once

#include <mutex>

#include "vm/support/SpinWait.h"

namespace thresher {

class BriefMutex {
 public:
  void lock() {
    constexpr unsigned mostSpins = 500;
    for (unsigned spins = 0; spins < mostSpins; spins++) {
      if (plain_.try_lock()) return;
      spinWait();
    }
    plain_.lock();
  }
  void unlock() { plain_.unlock(); }

 private:
  std::mutex plain_;
};

}  // namespace thresher
