#include "vm/generational/Workers.h"

#include <pthread.h>

#include <algorithm>

#include "vm/heap/Collector.h"
#include "vm/support/Clock.h"
#include "vm/support/Settings.h"

namespace thresher::generational {
namespace {

constexpr uint64_t mostThreads = 8;
// Cells between two looks at the clock and at the other threads. Waking a thread takes about as long.
constexpr size_t quantum = 4096;

}  // namespace

void Workers::takePacket(Marker& marker) {
  marker.stack.insert(marker.stack.end(), packets_.back().begin(), packets_.back().end());
  packets_.pop_back();
}

// The bottom of a stack leads to the most work.
void Workers::share(Marker& marker) {
  marker.mode.isShared = true;
  const auto middle = marker.stack.begin() + (std::ssize(marker.stack) / 2);
  {
    const std::scoped_lock guard(lock_);
    packets_.emplace_back(marker.stack.begin(), middle);
    hungry_--;
  }
  changed_.notify_all();
  marker.stack.erase(marker.stack.begin(), middle);
}

void Workers::work(Marker& marker, int64_t deadline) {
  while (!marker.drain(quantum) && monotonicNanos() < deadline) {
    if (!hasStarted_) {
      hasStarted_ = true;
      const auto serve = [](void* workers) -> void* {
        static_cast<Workers*>(workers)->serve();
        return nullptr;
      };
      for (uint64_t count = 1; count < std::min(settings.processorCount, mostThreads); count++)
        heap::startCollectorThread(serve, this);
    }
    if (hungry_.load(std::memory_order_relaxed) > 0 && marker.stack.size() > 1) share(marker);
  }
}

void Workers::serve() {
  pthread_setname_np(pthread_self(), "GC-worker");
  Marker marker(space_, allocator_, {});
  std::unique_lock guard(lock_);
  helpers_.push_back(&marker);
  for (;;) {
    hungry_++;
    changed_.wait(guard, [&] { return !packets_.empty(); });
    takePacket(marker);
    marker.mode = findings_.mode;
    const int64_t deadline = deadline_;
    busyHelpers_++;
    guard.unlock();
    work(marker, deadline);
    guard.lock();
    findings_.absorb(marker);
    if (--busyHelpers_ == 0) changed_.notify_all();
  }
}

bool Workers::drain(Marker& marker, int64_t deadline) {
  std::unique_lock guard(lock_);
  findings_.mode = marker.mode;
  findings_.mode.isShared = true;
  deadline_ = deadline;
  for (;;) {
    guard.unlock();
    work(marker, deadline);
    guard.lock();
    hungry_++;
    changed_.wait(guard, [&] { return !packets_.empty() || busyHelpers_ == 0; });
    if (packets_.empty()) break;
    takePacket(marker);
  }
  hungry_--;
  marker.mode.isShared = false;
  marker.absorb(findings_);
  if (marker.mode.evacuation == Marker::Evacuation::Moving) {
    marker.evacuator.finish();
    for (Marker* helper : helpers_) helper->evacuator.finish();
  }
  return marker.stack.empty();
}

}  // namespace thresher::generational
