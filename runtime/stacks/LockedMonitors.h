// Which frame of a thread has entered each of its monitors.
#pragma once

#include <cstdint>

#include "vm/heap/Roots.h"
#include "vm/threads/Thread.h"

namespace thresher {

struct LockedMonitor {
  static constexpr int32_t noFrame = -1;

  Object* object;
  int32_t depth;  // among the frames that count
};

// The innermost first, as far as `frames` frames. The thread is the caller, or paused.
RootVector<LockedMonitor> lockedMonitorsOf(const Thread& thread, size_t frames, bool countsHidden = false);

}  // namespace thresher
