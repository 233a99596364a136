#include "vm/generational/ConcurrentMarking.h"

#include <pthread.h>

#include "vm/heap/Collector.h"

namespace thresher::generational {
namespace {

constexpr size_t cellsPerLook = 1024;  // for a pause

}  // namespace

void ConcurrentMarking::suspend() {
  isTurnWanted_ = true;
  turn_.lock();
  isTurnWanted_ = false;
}

void ConcurrentMarking::resume(bool hasWork) {
  const auto serve = [](void* marking) -> void* {
    static_cast<ConcurrentMarking*>(marking)->serve();
    return nullptr;
  };
  if (hasWork && !hasThread_) hasThread_ = heap::startCollectorThread(serve, this);
  // With no thread, the pauses do all the work.
  hasCaughtUp_ = !hasWork || !hasThread_;
  turn_.unlock();
  if (hasWork) workAdded_.give();
}

void ConcurrentMarking::serve() {
  pthread_setname_np(pthread_self(), "GC-marker");
  for (;;) {
    workAdded_.take();
    const std::scoped_lock guard(turn_);
    while (!hasCaughtUp_ && !isTurnWanted_.load(std::memory_order_relaxed)) {
      if (!marker_.drain(cellsPerLook)) continue;
      heap::withoutCollection([] { heap::tables::traceConditionally(); });
      hasCaughtUp_ = marker_.stack.empty();
    }
  }
}

}  // namespace thresher::generational
