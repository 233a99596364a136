// For tests of the heap and of threads, which run without a JDK.
#pragma once

#include <cstdlib>
#include <thread>
#include <utility>
#include <vector>

#include "vm/boehm/BoehmCollector.h"
#include "vm/generational/Generational.h"
#include "vm/heap/Heap.h"
#include "vm/support/Settings.h"
#include "vm/threads/Threads.h"

namespace thresher::test {

constexpr size_t heapLimit = size_t{64} << 20;

// CTest runs the cases tagged [heap] once with each collector.
inline void startHeap(size_t limit = heapLimit) {
  static bool isStarted = false;
  if (std::exchange(isStarted, true)) return;
  settings.useBoehm = std::getenv("THRESHER_TEST_BOEHM") != nullptr;
  settings.maxHeapSize = limit;
  settings.processorCount = 2;
  settings.vmDirectory = THRESHER_VM_DIRECTORY;
  heap::initialize(settings.useBoehm ? boehm::createCollector() : generational::createCollector());
}

// Runs `body` on `count` new attached threads. Their stacks end with them, so no stale word keeps what they made.
inline void onThreads(int count, FunctionRef<void(Thread&, int)> body) {
  std::vector<std::jthread> threads;
  threads.reserve(count);
  for (int index = 0; index < count; index++) {
    threads.emplace_back([body, index] {
      Thread& thread = attachThread(false);
      thread.mutator.startRunning();
      body(thread, index);
      detachThread(thread);
    });
  }
}

inline void onThread(FunctionRef<void(Thread&)> body) {
  onThreads(1, [&](Thread& thread, int /*index*/) { body(thread); });
}

inline Object* newCell(size_t bytes = 32, CellKind kind = CellKind::Scanned) {
  return static_cast<Object*>(heap::allocateCell(bytes, kind));
}

}  // namespace thresher::test
