// Tells listeners of collections, and of pools that reach their thresholds, on a thread that starts with the first
// listener or threshold. The old generation changes only in a collection, so usage is looked at after each.
#include <mutex>

#include "runtime/bridge/Builtin.h"
#include "runtime/bridge/Deferred.h"
#include "runtime/management/Management.h"
#include "runtime/management/Pools.h"
#include "vm/allocation/Strings.h"
#include "vm/library/DaemonThreads.h"
#include "vm/threads/Threads.h"

namespace thresher::management {
namespace {

Event news;

Result<void> notifyListeners(Thread& thread, Object* bean, const heap::Collection& collection) {
  reportedCollection = &collection;
  const Result<Object*> info = deferred::Collector_lastInfo.call<Object*>(thread, bean);
  reportedCollection = nullptr;
  if (!info.ok()) return Thrown{};
  Object* name = TRY(deferred::MemoryManager_name.call<Object*>(thread, bean));
  Object* action =
      TRY(newString(thread, collection.scope == heap::Scope::Young ? "end of minor GC" : "end of major GC"));
  Object* cause = TRY(newString(thread, collection.cause));
  const int64_t now = TRY(deferred::System_currentTimeMillis.call<int64_t>(thread));
  return deferred::Collector_notify.call(thread, bean, now, name, action, cause, info.value());
}

// A pool's usage is reported when it crosses the threshold, and its usage after a collection each time.
Result<void> check(Thread& thread, const Pool& pool, Threshold& threshold, Usage usage) {
  Object* sensor = decodeHandle(thread, threshold.sensor);
  if (sensor == nullptr) return {};
  const uint64_t bytes = threshold.bytes;
  const bool wasExceeded = std::exchange(threshold.isExceeded, bytes != 0 && usage.used >= bytes);
  if (!threshold.isExceeded) return wasExceeded ? deferred::Sensor_clear.call(thread, sensor) : Result<void>();
  if (wasExceeded && &threshold == &pool.whileRunning) return {};
  return deferred::Sensor_trigger.call(thread, sensor, int32_t{1}, TRY(newUsage(thread, pool, usage)));
}

void serveListeners(Thread& thread) {
  // What a listener throws is its own affair.
  const auto attempt = [&](const Result<void>& outcome) {
    if (!outcome.ok()) thread.takeException();
  };
  for (uint64_t serial = 0;; blockThread(thread, [] { news.take(); })) {
    for (const heap::Collection& collection : heap::collectionsAfter(serial)) {
      serial = collection.serial;
      for (Pool& pool : pools()) {
        if (!pool.isHeap()) continue;
        for (const heap::Usage& usage : {collection.before, collection.after})
          attempt(check(thread, pool, pool.whileRunning, pool.usageIn(usage)));
        if (pool.isCollectedBy(collection.scope))
          attempt(check(thread, pool, pool.afterCollection, pool.usageIn(collection.after)));
      }
      for (const Manager& manager : managers()) {
        if (manager.notifies && manager.scope == collection.scope)
          attempt(notifyListeners(thread, decodeHandle(thread, manager.bean), collection));
      }
    }
    for (Pool& pool : pools()) {
      if (pool.isHeap() || pool.whileRunning.bytes != 0 || pool.whileRunning.isExceeded)
        attempt(check(thread, pool, pool.whileRunning, pool.usage()));
    }
  }
}

Result<void> wakeNotifier(Thread& thread) {
  static Mutex lock;
  static bool isStarted = false;
  const std::scoped_lock guard(lock);
  news.give();
  if (isStarted) return {};
  heap::watchCollections(news);
  TRY(startDaemonThread(thread, "Notification Thread", serveListeners));
  isStarted = true;
  return {};
}

Result<void> enable(Thread& thread, Object* /*self*/, Object* bean, bool isOn) {
  partOf(thread, managers(), bean).notifies = isOn;
  return wakeNotifier(thread);
}

template <Threshold Pool::* which>
void setSensor(Thread& thread, Object* bean, Object* sensor) {
  (partOf(thread, pools(), bean).*which).sensor = newGlobalHandle(sensor);
}

template <Threshold Pool::* which>
Result<void> setThreshold(Thread& thread, Object* bean, int64_t /*current*/, int64_t bytes) {
  (partOf(thread, pools(), bean).*which).bytes = bytes;
  return wakeNotifier(thread);
}

}  // namespace

void addNotificationBuiltins() {
  builtin<enable>("com/sun/management/internal/GarbageCollectorExtImpl", "setNotificationEnabled");
  constexpr std::string_view pool = "sun/management/MemoryPoolImpl";
  builtin<setSensor<&Pool::whileRunning>>(pool, "setPoolUsageSensor");
  builtin<setSensor<&Pool::afterCollection>>(pool, "setPoolCollectionSensor");
  builtin<setThreshold<&Pool::whileRunning>>(pool, "setUsageThreshold0");
  builtin<setThreshold<&Pool::afterCollection>>(pool, "setCollectionThreshold0");
}

}  // namespace thresher::management
