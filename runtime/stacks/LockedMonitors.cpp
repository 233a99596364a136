// A held monitor names the method that entered it. The bytecode says how many monitors each frame of that method holds.
#include "runtime/stacks/LockedMonitors.h"

#include <map>
#include <ranges>
#include <vector>

#include "vm/code/MonitorCounts.h"
#include "vm/objects/Class.h"

namespace thresher {
namespace {

struct Locker {
  std::vector<Object*> unclaimed;  // the newest last
  std::vector<int> counts;
};

size_t monitorsOfFrame(const Method& method, int32_t bci, Locker& locker) {
  const size_t own = method.is(acc::Synchronized) ? 1 : 0;
  if (method.is(acc::Native)) return own;
  if (locker.counts.empty()) {
    const FlowMap flow(method.file(), *method.info);
    locker.counts = countMonitors(*method.info, BlockMap(*method.info, flow, 0));
  }
  return locker.counts.empty() ? locker.unclaimed.size() : own + locker.counts[bci];
}

// A frame that waits for its method's lock is listed already, and holds nothing yet.
bool isEnteringMethod(const Thread& thread, const Method& method, int32_t bci) {
  return thread.monitor != nullptr && bci <= 0 && method.is(acc::Synchronized);
}

}  // namespace

RootVector<LockedMonitor> lockedMonitorsOf(const Thread& thread, size_t frames, bool countsHidden) {
  std::map<const Method*, Locker> lockers;
  for (const HeldMonitor& held : thread.heldMonitors.all()) {
    if (held.object != nullptr) lockers[held.locker].unclaimed.push_back(held.object);
  }
  RootVector<LockedMonitor> found;
  size_t depth = 0;
  bool isTop = true;
  walkFrames(thread.topFrame, [&](Method& method, int32_t bci) {
    const bool counts = countsHidden || !method.isHidden();
    const bool holdsNothing = std::exchange(isTop, false) && isEnteringMethod(thread, method, bci);
    if (const auto locker = lockers.find(&method); locker != lockers.end() && !holdsNothing) {
      std::vector<Object*>& unclaimed = locker->second.unclaimed;
      for (size_t count = monitorsOfFrame(method, bci, locker->second); count > 0 && !unclaimed.empty(); count--) {
        if (depth < frames && counts) found.push_back({unclaimed.back(), static_cast<int32_t>(depth)});
        unclaimed.pop_back();
      }
    }
    depth += counts ? 1 : 0;
    return true;
  });
  for (const Locker& locker : std::views::values(lockers)) {
    for (Object* object : locker.unclaimed) found.push_back({object, LockedMonitor::noFrame});
  }
  for (Object* object : thread.lockedByJni) found.push_back({object, LockedMonitor::noFrame});
  return found;
}

}  // namespace thresher
