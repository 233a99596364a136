// The memory beans. There are two pools, each with its manager: the heap, and the C heap, where the VM keeps classes
// and all else. Neither has thresholds.
#include <malloc.h>

#include "runtime/bridge/Arrays.h"
#include "runtime/bridge/Builtin.h"
#include "runtime/bridge/Deferred.h"
#include "runtime/management/BootTime.h"
#include "runtime/management/Management.h"
#include "vm/heap/Heap.h"
#include "vm/natives/Handles.h"
#include "vm/support/Clock.h"
#include "vm/support/Settings.h"

namespace thresher::management {
namespace {

constexpr int64_t undefined = -1;

struct Usage {
  uint64_t used;
  uint64_t committed;
};

struct Area {
  bool isHeap;
  std::atomic<Handle> pool{nullptr};
  std::atomic<Handle> manager{nullptr};
  std::atomic<uint64_t> peakUsed{0};  // of the C heap: the largest value that has been read
};
std::array<Area, 2> areas{{{true}, {false}}};

Usage usageOf(Area& area) {
  if (area.isHeap) {
    const heap::Statistics figures = heap::statistics();
    return {figures.usedBytes, figures.committedBytes};
  }
  const struct mallinfo2 figures = mallinfo2();
  const Usage usage{figures.uordblks + figures.hblkhd, figures.arena + figures.hblkhd};
  area.peakUsed = std::max(area.peakUsed.load(), usage.used);
  return usage;
}

Result<Object*> newUsage(Thread& thread, const Area& area, Usage usage) {
  const int64_t initial = area.isHeap ? settings.initialHeapSize : 0;
  const int64_t largest = area.isHeap ? settings.maxHeapSize : undefined;
  return deferred::MemoryUsage_create.construct(thread, initial, usage.used, std::max(usage.used, usage.committed),
                                                largest);
}

// Of two threads that make a bean at once, the first wins.
Result<Object*> beanAt(Thread& thread, std::atomic<Handle>& place, FunctionRef<Result<Object*>()> make) {
  if (place == nullptr) {
    Handle none = nullptr;
    Handle made = newGlobalHandle(TRY(make()));
    if (!place.compare_exchange_strong(none, made)) deleteHandle(thread, made);
  }
  return decodeHandle(thread, place);
}

Result<Object*> poolOf(Thread& thread, Area& area) {
  return beanAt(thread, area.pool, [&]() -> Result<Object*> {
    Object* name = TRY(newString(thread, area.isHeap ? "Heap" : "C heap"));
    return deferred::MemoryPool_create.construct(thread, name, area.isHeap, undefined, undefined);
  });
}

Result<Object*> managerOf(Thread& thread, Area& area) {
  return beanAt(thread, area.manager, [&]() -> Result<Object*> {
    Object* name = TRY(newString(thread, area.isHeap ? "Boehm" : "malloc"));
    if (!area.isHeap) return deferred::MemoryManager_create.construct(thread, name);
    // The module jdk.management may be absent.
    const bool isExtended = deferred::ExtendedCollector_create.find(thread).ok();
    thread.takeException();
    return (isExtended ? deferred::ExtendedCollector_create : deferred::Collector_create).construct(thread, name);
  });
}

Area& areaOf(Thread& thread, Object* bean) {
  return areas[decodeHandle(thread, areas[0].pool) == bean || decodeHandle(thread, areas[0].manager) == bean ? 0 : 1];
}

template <auto beanOf>
Result<Array*> beans(Thread& thread, std::span<Area> which) {
  const bool arePools = beanOf == poolOf;
  Class& type = *TRY(loadBootClass(
      thread, arePools ? "java/lang/management/MemoryPoolMXBean" : "java/lang/management/MemoryManagerMXBean"));
  return mapToArray(thread, type, which, [&](Area& area) { return beanOf(thread, area); });
}

template <auto beanOf>
Result<Array*> allBeans(Thread& thread) {
  return beans<beanOf>(thread, areas);
}

template <auto beanOf>
Result<Array*> partnerOf(Thread& thread, Object* bean) {
  return beans<beanOf>(thread, {&areaOf(thread, bean), 1});
}

Result<Object*> totalUsage(Thread& thread, Object* /*bean*/, bool isHeap) {
  Area& area = areas[isHeap ? 0 : 1];
  return newUsage(thread, area, usageOf(area));
}

Result<Object*> poolUsage(Thread& thread, Object* pool) {
  return totalUsage(thread, pool, areaOf(thread, pool).isHeap);
}

Result<Object*> peakUsage(Thread& thread, Object* pool) {
  Area& area = areaOf(thread, pool);
  const Usage now = usageOf(area);
  return newUsage(thread, area, {area.isHeap ? heap::statistics().peakUsedBytes : area.peakUsed.load(), now.committed});
}

void resetPeakUsage(Thread& thread, Object* pool) {
  Area& area = areaOf(thread, pool);
  area.isHeap ? heap::resetPeak() : area.peakUsed.store(0);
}

Result<Object*> usageAfterCollection(Thread& thread, Object* pool) {
  if (!areaOf(thread, pool).isHeap) return nullptr;
  const heap::Statistics figures = heap::statistics();
  return newUsage(thread, areas[0], {figures.usedAfterLast, figures.committedBytes});
}

int64_t collectionCount(Thread& /*thread*/) { return heap::statistics().collections; }
int64_t collectionTime(Thread& /*thread*/) { return heap::statistics().collectionNanos / nanosPerMilli; }

Result<void> fillUsages(Thread& thread, Array& usages, Usage ofHeap) {
  Object** next = usages.data<Object*>();
  for (Area& area : areas) storeReference(next++, TRY(newUsage(thread, area, area.isHeap ? ofHeap : usageOf(area))));
  return {};
}

Result<Object*> lastCollection(Thread& thread, Object* builder, Object* /*collector*/, int32_t /*extraCount*/,
                               Array* extras, Array* /*extraTypes*/, Array& before, Array& after) {
  const heap::Statistics figures = heap::statistics();
  if (figures.collections == 0) return nullptr;
  TRY(fillUsages(thread, before, {figures.usedBeforeLast, figures.committedBytes}));
  TRY(fillUsages(thread, after, {figures.usedAfterLast, figures.committedBytes}));
  const int64_t end = (figures.lastCollectionNanoTime / nanosPerMilli) - bootTime.monotonicMillis;
  const int64_t start = end - (figures.lastCollectionNanos / nanosPerMilli);
  return deferred::GcInfo_create.construct(thread, builder, figures.collections, start, end, &before, &after, extras);
}

int32_t extraFigureCount(Thread& /*thread*/) { return 0; }

}  // namespace

void addMemoryBuiltins() {
  constexpr std::string_view memory = "sun/management/MemoryImpl";
  builtin<allBeans<poolOf>>(memory, "getMemoryPools0");
  builtin<allBeans<managerOf>>(memory, "getMemoryManagers0");
  builtin<totalUsage>(memory, "getMemoryUsage0");
  builtin<partnerOf<poolOf>>("sun/management/MemoryManagerImpl", "getMemoryPools0");

  constexpr std::string_view pool = "sun/management/MemoryPoolImpl";
  builtin<partnerOf<managerOf>>(pool, "getMemoryManagers0");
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
