// Who holds an object's monitor, and who wants it.
#include "vm/threads/Monitors.h"

#include "runtime/jvmti/Functions.h"
#include "runtime/stacks/LockedMonitors.h"
#include "vm/support/Settings.h"
#include "vm/threads/Threads.h"

namespace thresher::jvmti {
namespace {

bool isEntering(const Thread& thread) {
  return (stateOf(*thread.object) & JVMTI_THREAD_STATE_BLOCKED_ON_MONITOR_ENTER) != 0;
}

// Older releases count a thread in Object.wait as one that wants the monitor.
bool countsAsContender(const Thread& thread) { return settings.release < 25 || isEntering(thread); }

// Each once, at its innermost frame.
jvmtiError findOwned(Call& call, JavaThread target, RootVector<LockedMonitor>& owned) {
  return withPaused(call, target, [&](const Thread& thread) {
    for (const LockedMonitor& locked : lockedMonitorsOf(thread, SIZE_MAX, true)) {
      if (lockOwner(*locked.object) == thread.thinLock &&
          std::ranges::count(owned, locked.object, &LockedMonitor::object) == 0)
        owned.push_back(locked);
    }
    return JVMTI_ERROR_NONE;
  });
}

jvmtiError getOwned(Call& call, JavaThread target, jint& count, jobject*& out) {
  NEEDS(can_get_owned_monitor_info);
  RootVector<LockedMonitor> owned;
  if (const jvmtiError error = findOwned(call, target, owned)) return error;
  return giveArray(count, out, owned, [&](const LockedMonitor& each) { return call.local(each.object); });
}

jvmtiError getOwnedWithDepths(Call& call, JavaThread target, jint& count, jvmtiMonitorStackDepthInfo*& out) {
  NEEDS(can_get_owned_monitor_stack_depth_info);
  RootVector<LockedMonitor> owned;
  if (const jvmtiError error = findOwned(call, target, owned)) return error;
  return giveArray(count, out, owned, [&](const LockedMonitor& each) {
    return jvmtiMonitorStackDepthInfo{call.local(each.object), each.depth};
  });
}

jvmtiError getContended(Call& call, JavaThread target, jobject& out) {
  NEEDS(can_get_current_contended_monitor);
  Object* monitor = nullptr;
  const jvmtiError error = withPaused(call, target, [&](const Thread& thread) {
    return give(monitor, countsAsContender(thread) ? thread.monitor.load() : nullptr);
  });
  out = call.local(monitor);
  return error;
}

jvmtiError getUsage(Call& call, Object& object, jvmtiMonitorUsage& out) {
  NEEDS(can_get_monitor_info);
  Object* owner = nullptr;
  RootVector<Object*> contenders;
  RootVector<Object*> waiters;
  withThreadsPaused([&](std::span<Thread* const> threads) {
    out.entry_count = static_cast<jint>(timesEntered(object));
    for (const Thread* thread : threads) {
      if (thread->thinLock == lockOwner(object)) owner = thread->object;
      if (thread->monitor != &object || thread->object == nullptr) continue;
      if (countsAsContender(*thread)) contenders.push_back(thread->object);
      if (!isEntering(*thread)) waiters.push_back(thread->object);
    }
  });
  out.owner = call.local(owner);
  giveReferences(call, out.waiter_count, out.waiters, contenders);
  return giveReferences(call, out.notify_waiter_count, out.notify_waiters, waiters);
}

jvmtiError getHashCode(Call& /*call*/, Object& object, jint& out) { return give(out, identityHash(object)); }

}  // namespace

void addMonitorFunctions(jvmtiInterface_1& table) {
  bind<getOwned>(table.GetOwnedMonitorInfo);
  bind<getOwnedWithDepths>(table.GetOwnedMonitorStackDepthInfo);
  bind<getContended>(table.GetCurrentContendedMonitor);
  bind<getUsage>(table.GetObjectMonitorUsage);
  bind<getHashCode>(table.GetObjectHashCode);
}

}  // namespace thresher::jvmti
