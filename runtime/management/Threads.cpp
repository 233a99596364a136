// ThreadMXBean.
#include "vm/threads/Threads.h"

#include <ctime>
#include <unordered_map>

#include "runtime/bridge/Arrays.h"
#include "runtime/bridge/Builtin.h"
#include "runtime/bridge/Deferred.h"
#include "runtime/management/Management.h"
#include "runtime/management/Snapshot.h"

namespace thresher::management {
namespace {

constexpr int32_t suspendedFlag = 0x100000;
constexpr int32_t inNativeFlag = 0x400000;
constexpr int64_t unknown = -1;

std::atomic<bool> measuresCpuTime{true};

int64_t idOf(Object& thread) { return library::Thread_tid.get(thread); }

Result<Object*> describe(Thread& thread, const ThreadSnapshot& seen, bool withMonitors) {
  RootVector<Object*> monitors;
  std::vector<int32_t> frames;
  for (const LockedMonitor& locked : seen.monitors) {
    // One that the thread waits on has been given up.
    if (!withMonitors || locked.object == seen.awaited) continue;
    monitors.push_back(locked.object);
    frames.push_back(locked.depth);
  }
  Array* depths = TRY(newArrayOf(thread, primitiveClass(BasicType::Int), monitors.size()));
  std::ranges::copy(frames, depths->data<int32_t>());
  const int32_t state =
      static_cast<int32_t>(seen.status) | (seen.isSuspended ? suspendedFlag : 0) | (seen.isInNative ? inNativeFlag : 0);
  Array* trace = TRY(traceElements(thread, seen.trace));
  Array* monitorArray = TRY(objectArray(thread, *library::Object_class, monitors));
  Array* synchronizerArray = TRY(objectArray(thread, *library::Object_class, seen.synchronizers));
  return deferred::ThreadInfo_create.construct(thread, seen.object, state, seen.awaited, seen.owner, seen.blockedCount,
                                               seen.blockedMillis, seen.waitedCount, seen.waitedMillis, trace,
                                               monitorArray, depths, synchronizerArray);
}

// Without IDs, of all threads. A negative depth is no limit.
Result<Array*> dumpThreads(Thread& thread, Array* ids, bool withMonitors, bool withSynchronizers, int32_t depth) {
  Class& infoClass = *TRY(deferred::ThreadInfo_create.find(thread))->holder;
  const Snapshot snapshot = TRY(takeSnapshot(thread, depth < 0 ? SIZE_MAX : depth, withSynchronizers));
  const auto infoOf = [&](const ThreadSnapshot& seen) { return describe(thread, seen, withMonitors); };
  if (ids == nullptr) return mapToArray(thread, infoClass, snapshot, infoOf);
  std::unordered_map<int64_t, const ThreadSnapshot*> byId;
  for (const ThreadSnapshot& seen : snapshot) byId[idOf(*seen.object)] = &seen;
  return mapToArray(thread, infoClass, ids->elements<int64_t>(),
                    [&](int64_t id) { return byId.contains(id) ? infoOf(*byId[id]) : nullptr; });
}

Result<void> fillInfos(Thread& thread, Array& ids, int32_t depth, Array& infos) {
  return copyArray(thread, TRY(dumpThreads(thread, &ids, false, false, depth)), 0, &infos, 0, ids.length());
}

template <bool monitorsOnly>
Result<Array*> deadlockedThreads(Thread& thread) {
  const Snapshot snapshot = TRY(takeSnapshot(thread, 0, false));
  RootVector<Object*> members;
  for (const auto& cycle : findDeadlocks(snapshot, monitorsOnly)) {
    for (const ThreadSnapshot* seen : cycle) members.push_back(seen->object);
  }
  return members.empty() ? nullptr : objectArray(thread, *library::Thread_class, members);
}

void measure(CpuTime counted, std::span<const int64_t> ids, int64_t* times) {
  withThreads([&](std::span<Thread* const> threads) {
    std::unordered_map<int64_t, const Carrier*> byId;
    for (const Thread* other : threads) {
      if (other->object != nullptr) byId[idOf(*other->object)] = other->carrier;
    }
    for (const int64_t id : ids) *times++ = byId.contains(id) ? cpuNanosOf(*byId[id], counted) : unknown;
  });
}

// 0 is the caller.
template <CpuTime counted>
int64_t cpuTime(Thread& thread, int64_t id) {
  if (id == 0) return cpuNanosOf(*thread.carrier, counted);
  int64_t time = unknown;
  measure(counted, {&id, 1}, &time);
  return time;
}

template <CpuTime counted>
void cpuTimes(Thread& /*thread*/, Array& ids, Array& times) {
  measure(counted, ids.elements<int64_t>(), times.data<int64_t>());
}

template <class T, uint64_t ThreadCounts::* which>
T count(Thread& /*thread*/) {
  return static_cast<T>(threadCounts().*which);
}

void resetPeak(Thread& /*thread*/) { resetPeakThreadCount(); }
bool isCpuTimeEnabled(Thread& /*thread*/) { return measuresCpuTime; }
void enableCpuTime(Thread& /*thread*/, bool on) { measuresCpuTime = on; }
bool isContentionMeasured(Thread& /*thread*/) { return Contention::isMeasured; }
void measureContention(Thread& /*thread*/, bool on) { Contention::isMeasured = on; }

// 0 is every thread.
void resetContention(Thread& /*thread*/, int64_t id) {
  withThreads([&](std::span<Thread* const> threads) {
    for (const Thread* other : threads) {
      if (id == 0 || (other->object != nullptr && idOf(*other->object) == id)) other->carrier->contention.reset();
    }
  });
}

}  // namespace

void addThreadBuiltins() {
  constexpr std::string_view vm = "sun/management/VMManagementImpl";
  builtin<count<int64_t, &ThreadCounts::started>>(vm, "getTotalThreadCount");
  builtin<count<int32_t, &ThreadCounts::live>>(vm, "getLiveThreadCount");
  builtin<count<int32_t, &ThreadCounts::peak>>(vm, "getPeakThreadCount");
  builtin<count<int32_t, &ThreadCounts::daemons>>(vm, "getDaemonThreadCount");
  builtin<isCpuTimeEnabled>(vm, "isThreadCpuTimeEnabled");
  builtin<isContentionMeasured>(vm, "isThreadContentionMonitoringEnabled");

  constexpr std::string_view bean = "sun/management/ThreadImpl";
  builtin<fillInfos>(bean, "getThreadInfo1");
  builtin<dumpThreads>(bean, "dumpThreads0");
  builtin<deadlockedThreads<true>>(bean, "findMonitorDeadlockedThreads0");
  builtin<deadlockedThreads<false>>(bean, "findDeadlockedThreads0");
  builtin<cpuTime<CpuTime::All>>(bean, "getThreadTotalCpuTime0");
  builtin<cpuTimes<CpuTime::All>>(bean, "getThreadTotalCpuTime1");
  builtin<cpuTime<CpuTime::User>>(bean, "getThreadUserCpuTime0");
  builtin<cpuTimes<CpuTime::User>>(bean, "getThreadUserCpuTime1");
  builtin<enableCpuTime>(bean, "setThreadCpuTimeEnabled0");
  builtin<measureContention>(bean, "setThreadContentionMonitoringEnabled0");
  builtin<resetContention>(bean, "resetContentionTimes0");
  builtin<resetPeak>(bean, "resetPeakThreadCount0");
}

}  // namespace thresher::management
