#include "runtime/management/Pools.h"

#include <malloc.h>

#include <algorithm>
#include <array>

#include "runtime/bridge/Deferred.h"
#include "vm/support/Settings.h"

namespace thresher::management {

// The generations share their free memory. The young one is shown with what it uses, and the old one with the rest.
Usage Pool::usageIn(const heap::Usage& heap) const {
  switch (part) {
    case Part::Young: return {heap.young, heap.young};
    case Part::Old: return {heap.old, heap.committed - heap.young};
    default: return {heap.used(), heap.committed};
  }
}

Usage Pool::usage() {
  if (isHeap()) return usageIn(heap::statistics().now);
  const struct mallinfo2 figures = mallinfo2();
  const Usage usage{figures.uordblks + figures.hblkhd, figures.arena + figures.hblkhd};
  nativePeak = std::max(nativePeak.load(), usage.used);
  return usage;
}

// Dashboards know a generation by how its name ends.
std::span<Pool> pools() {
  static std::array<Pool, 3> generational{{{"Thresher Eden Space", Pool::Part::Young},
                                           {"Thresher Old Gen", Pool::Part::Old},
                                           {"C heap", Pool::Part::Native}}};
  static std::array<Pool, 2> boehm{{{"Heap", Pool::Part::Heap}, {"C heap", Pool::Part::Native}}};
  return settings.useBoehm ? std::span<Pool>(boehm) : generational;
}

std::span<Manager> managers() {
  static std::array<Manager, 3> generational{
      {{"Thresher Young Generation", heap::Scope::Young}, {"Thresher Old Generation", heap::Scope::Whole}, {"malloc"}}};
  static std::array<Manager, 2> boehm{{{"Boehm", heap::Scope::Whole}, {"malloc"}}};
  return settings.useBoehm ? std::span<Manager>(boehm) : generational;
}

Result<Object*> newUsage(Thread& thread, const Pool& pool, Usage usage) {
  constexpr int64_t undefined = -1;
  const bool isSized = pool.part == Pool::Part::Old || pool.part == Pool::Part::Heap;
  const int64_t initial = isSized ? settings.initialHeapSize : 0;
  const int64_t largest = isSized ? settings.maxHeapSize : undefined;
  return deferred::MemoryUsage_create.construct(thread, initial, usage.used, std::max(usage.used, usage.committed),
                                                largest);
}

}  // namespace thresher::management
