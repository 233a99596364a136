// The memory beans.
#include <vector>

#include "runtime/bridge/Arrays.h"
#include "runtime/bridge/Builtin.h"
#include "runtime/bridge/Deferred.h"
#include "runtime/management/BootTime.h"
#include "runtime/management/Management.h"
#include "runtime/management/Pools.h"
#include "vm/support/Clock.h"

namespace thresher::management {
namespace {

// Of two threads that make a bean at once, the first wins.
Result<Object*> beanAt(Thread& thread, std::atomic<Handle>& place, FunctionRef<Result<Object*>()> make) {
  if (place == nullptr) {
    Handle none = nullptr;
    Handle made = newGlobalHandle(TRY(make()));
    if (!place.compare_exchange_strong(none, made)) deleteHandle(thread, made);
  }
  return decodeHandle(thread, place);
}

Result<Object*> beanOf(Thread& thread, Pool& pool) {
  return beanAt(thread, pool.bean, [&]() -> Result<Object*> {
    // A threshold that is supported starts at 0.
    const auto support = [](bool isSupported) { return int64_t{isSupported ? 0 : -1}; };
    return deferred::MemoryPool_create.construct(thread, TRY(newString(thread, pool.name)), pool.isHeap(),
                                                 support(pool.part != Pool::Part::Young), support(pool.isHeap()));
  });
}

Result<Object*> beanOf(Thread& thread, Manager& manager) {
  return beanAt(thread, manager.bean, [&]() -> Result<Object*> {
    Object* name = TRY(newString(thread, manager.name));
    if (!manager.scope) return deferred::MemoryManager_create.construct(thread, name);
    // The module jdk.management may be absent.
    const bool isExtended = deferred::ExtendedCollector_create.find(thread).ok();
    thread.takeException();
    return (isExtended ? deferred::ExtendedCollector_create : deferred::Collector_create).construct(thread, name);
  });
}

template <class Part>
Result<Array*> beans(Thread& thread, std::span<Part> parts, FunctionRef<bool(const Part&)> isWanted) {
  const char* name =
      std::is_same_v<Part, Pool> ? "java/lang/management/MemoryPoolMXBean" : "java/lang/management/MemoryManagerMXBean";
  std::vector<Part*> wanted;
  for (Part& part : parts) {
    if (isWanted(part)) wanted.push_back(&part);
  }
  return mapToArray(thread, *TRY(loadBootClass(thread, name)), wanted,
                    [&](Part* part) { return beanOf(thread, *part); });
}

Result<Array*> allPools(Thread& thread) {
  return beans<Pool>(thread, pools(), [](const Pool& /*pool*/) { return true; });
}

Result<Array*> allManagers(Thread& thread) {
  return beans<Manager>(thread, managers(), [](const Manager& /*manager*/) { return true; });
}

Result<Array*> poolsOfManager(Thread& thread, Object* bean) {
  const Manager& manager = partOf(thread, managers(), bean);
  return beans<Pool>(thread, pools(), [&](const Pool& pool) { return manager.manages(pool); });
}

Result<Array*> managersOfPool(Thread& thread, Object* bean) {
  const Pool& pool = partOf(thread, pools(), bean);
  return beans<Manager>(thread, managers(), [&](const Manager& manager) { return manager.manages(pool); });
}

Result<Object*> totalUsage(Thread& thread, Object* /*bean*/, bool isHeap) {
  Pool heap{"", Pool::Part::Heap};
  Pool& pool = isHeap ? heap : pools().back();
  return newUsage(thread, pool, pool.usage());
}

Result<Object*> poolUsage(Thread& thread, Object* bean) {
  Pool& pool = partOf(thread, pools(), bean);
  return newUsage(thread, pool, pool.usage());
}

Result<Object*> peakUsage(Thread& thread, Object* bean) {
  Pool& pool = partOf(thread, pools(), bean);
  const uint64_t committed = pool.usage().committed;
  const heap::Peaks peaks = heap::statistics().peaks;
  const std::array<uint64_t, 4> byPart{peaks.young, peaks.old, peaks.used, pool.nativePeak};
  return newUsage(thread, pool, {byPart[static_cast<size_t>(pool.part)], committed});
}

void resetPeakUsage(Thread& thread, Object* bean) {
  Pool& pool = partOf(thread, pools(), bean);
  constexpr std::array byPart{&heap::Peaks::young, &heap::Peaks::old, &heap::Peaks::used};
  pool.isHeap() ? heap::resetPeak(byPart[static_cast<size_t>(pool.part)]) : pool.nativePeak.store(0);
}

Result<Object*> usageAfterCollection(Thread& thread, Object* bean) {
  const Pool& pool = partOf(thread, pools(), bean);
  if (!pool.isHeap()) return nullptr;
  return newUsage(thread, pool, pool.usageIn(heap::statistics().of(heap::Scope::Whole).last.after));
}

heap::Statistics::Series seriesOf(Thread& thread, Object* collector) {
  return heap::statistics().of(partOf(thread, managers(), collector).scope.value_or(heap::Scope::Whole));
}

int64_t collectionCount(Thread& thread, Object* collector) { return seriesOf(thread, collector).last.number; }
int64_t collectionTime(Thread& thread, Object* collector) {
  return seriesOf(thread, collector).pauseNanos / nanosPerMilli;
}

Result<void> fillUsages(Thread& thread, Array& usages, const heap::Usage& heap) {
  size_t index = 0;
  for (Pool& pool : pools())
    usages.referenceElement(index++).store(
        TRY(newUsage(thread, pool, pool.isHeap() ? pool.usageIn(heap) : pool.usage())));
  return {};
}

Result<Object*> lastCollection(Thread& thread, Object* builder, Object* collector, int32_t /*extraCount*/,
                               Array* extras, Array* /*extraTypes*/, Array& before, Array& after) {
  const heap::Collection last = reportedCollection != nullptr ? *reportedCollection : seriesOf(thread, collector).last;
  if (last.number == 0) return nullptr;
  TRY(fillUsages(thread, before, last.before));
  TRY(fillUsages(thread, after, last.after));
  const int64_t start = (last.startNanos / nanosPerMilli) - bootTime.monotonicMillis;
  const int64_t end = ((last.startNanos + last.pauseNanos) / nanosPerMilli) - bootTime.monotonicMillis;
  return deferred::GcInfo_create.construct(thread, builder, last.number, start, end, &before, &after, extras);
}

int32_t extraFigureCount(Thread& /*thread*/) { return 0; }

}  // namespace

void addMemoryBuiltins() {
  constexpr std::string_view memory = "sun/management/MemoryImpl";
  builtin<allPools>(memory, "getMemoryPools0");
  builtin<allManagers>(memory, "getMemoryManagers0");
  builtin<totalUsage>(memory, "getMemoryUsage0");
  builtin<poolsOfManager>("sun/management/MemoryManagerImpl", "getMemoryPools0");

  constexpr std::string_view pool = "sun/management/MemoryPoolImpl";
  builtin<managersOfPool>(pool, "getMemoryManagers0");
  builtin<poolUsage>(pool, "getUsage0");
  builtin<peakUsage>(pool, "getPeakUsage0");
  builtin<resetPeakUsage>(pool, "resetPeakUsage0");
  builtin<usageAfterCollection>(pool, "getCollectionUsage0");

  builtin<collectionCount>("sun/management/GarbageCollectorImpl", "getCollectionCount");
  builtin<collectionTime>("sun/management/GarbageCollectorImpl", "getCollectionTime");

  constexpr std::string_view info = "com/sun/management/internal/GcInfoBuilder";
  builtin<extraFigureCount>(info, "getNumGcExtAttributes");
  builtin<doNothing>(info, "fillGcAttributeInfo");
  builtin<lastCollection>(info, "getLastGcInfo0");
}

}  // namespace thresher::management
