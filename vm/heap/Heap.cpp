#include "vm/heap/Heap.h"

#include <pthread.h>

#include <atomic>
#include <mutex>

#include "vm/heap/Collector.h"
#include "vm/safepoints/Safepoints.h"
#include "vm/support/Settings.h"

namespace thresher::heap {
namespace {

Collector* chosen = nullptr;
std::mutex collectorLock;
thread_local bool holdsCollectorLock = false;
std::atomic<bool> isPaused{false};

}  // namespace

void initialize(Collector& collector) {
  chosen = &collector;
  startHistory();
}

Collector& collector() { return *chosen; }

uint64_t heapLimit() { return settings.maxHeapSize; }

void withoutCollection(FunctionRef<void()> action) {
  if (holdsCollectorLock) return action();
  const std::scoped_lock guard(collectorLock);
  holdsCollectorLock = true;
  action();
  holdsCollectorLock = false;
}

void pause(Effort effort, FunctionRef<void()> action) {
  stopTheWorld([&] {
    withoutCollection([&] {
      isPaused.store(true, std::memory_order_relaxed);
      roots::prepare(effort);
      action();
      isPaused.store(false, std::memory_order_relaxed);
    });
  });
}

bool startCollectorThread(void* (*body)(void*), void* argument) {
  pthread_t thread;
  return pthread_create(&thread, nullptr, body, argument) == 0;
}

bool isCollecting() { return isPaused.load(std::memory_order_relaxed); }

bool isLive(const void* cell) { return chosen->isLive(cell); }

void traceFrom(const void* cell) { chosen->traceFrom(cell); }

}  // namespace thresher::heap
