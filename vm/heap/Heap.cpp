#include "vm/heap/Heap.h"

#include <pthread.h>

#include <atomic>
#include <mutex>

#include "vm/heap/Collector.h"
#include "vm/objects/Observer.h"
#include "vm/safepoints/Safepoints.h"
#include "vm/support/Settings.h"

namespace thresher::heap {
namespace {

Collector* chosen = nullptr;
std::mutex collectorLock;
thread_local bool holdsCollectorLock = false;
std::atomic<bool> isPaused{false};
std::atomic<bool> areAllPinned{false};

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
  stopTheWorld(
      [&] {
        withoutCollection([&] {
          isPaused.store(true, std::memory_order_relaxed);
          notifyObservers(&Observer::pauseStarted);
          roots::prepare(effort);
          action();
          notifyObservers(&Observer::pauseEnding);
          if (inspection != nullptr) (*inspection)();
          isPaused.store(false, std::memory_order_relaxed);
        });
      },
      "Collect");
}

bool startCollectorThread(void* (*body)(void*), void* argument) {
  pthread_t thread;
  return pthread_create(&thread, nullptr, body, argument) == 0;
}

bool isCollecting() { return isPaused.load(std::memory_order_relaxed); }

bool contains(const void* address) { return chosen->contains(address); }

bool isPausing() { return holdsCollectorLock && isCollecting(); }

bool isLive(const void* cell) { return chosen->isLive(cell); }

void traceFrom(const void* cell) { chosen->traceFrom({&cell, 1}); }

void pin(const Object& object) { chosen->pin(object); }

void pinAll() { areAllPinned = true; }

bool mayMoveObjects() { return settings.evacuates && !areAllPinned; }

}  // namespace thresher::heap
