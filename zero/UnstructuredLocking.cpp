#include "zero/UnstructuredLocking.h"

#include <algorithm>
#include <utility>

#include "vm/threads/Monitors.h"

namespace thresher::zero {
namespace {

std::span<const HeldMonitor> ownMonitors(const Thread& thread) {
  const std::span<const HeldMonitor> all = thread.heldMonitors.all();
  const auto marker = std::find_if(all.rbegin(), all.rend(), [](const HeldMonitor& x) { return x.object == nullptr; });
  return {marker.base(), all.end()};
}

bool holdsOnlyMethodLock(const Thread& thread, const ZeroFrame& frame) {
  const std::span<const HeldMonitor> own = ownMonitors(thread);
  return frame.lock == nullptr ? own.empty() : own.size() == 1 && own[0].object == frame.lock;
}

}  // namespace

void beginMonitors(Thread& thread, const ZeroFrame& frame) { thread.heldMonitors.push({nullptr, frame.code->method}); }

Result<void> exitOwnMonitor(Thread& thread, Object& object) {
  if (std::ranges::count(ownMonitors(thread), &object, &HeldMonitor::object) == 0)
    return thread.raise(Error::IllegalMonitorState);
  return exitMonitor(thread, object);
}

Result<void> endMonitors(Thread& thread, const ZeroFrame& frame) {
  if (!holdsOnlyMethodLock(thread, frame)) return thread.raise(Error::IllegalMonitorState);
  thread.heldMonitors.remove(nullptr);
  return {};
}

Result<void> abandonMonitors(Thread& thread, ZeroFrame& frame) {
  const bool isBalanced = holdsOnlyMethodLock(thread, frame);
  while (!ownMonitors(thread).empty()) leavePending(exitMonitor(thread, *ownMonitors(thread).back().object));
  thread.heldMonitors.remove(nullptr);
  frame.lock = nullptr;
  return isBalanced ? Result<void>() : thread.raise(Error::IllegalMonitorState);
}

}  // namespace thresher::zero
