#include "vm/heap/Statistics.h"

#include <algorithm>
#include <cstdio>
#include <deque>
#include <mutex>

#include "vm/heap/Collector.h"
#include "vm/objects/Observer.h"
#include "vm/support/Clock.h"
#include "vm/support/Log.h"
#include "vm/support/Settings.h"

namespace thresher::heap {
namespace {

constexpr size_t rememberedCollections = 256;

struct History {
  std::mutex lock;
  Statistics totals;
  std::deque<Collection> recent;  // kept only for a watcher
  Event* watcher = nullptr;
};
History& history = *new History;

Usage withinLimit(Usage usage) {
  const uint64_t limit = heapLimit();
  usage.old = std::min(usage.old, limit);
  usage.young = std::min(usage.young, limit - usage.old);
  usage.occupied = std::min(usage.occupied, limit);
  usage.committed = std::min(std::max({usage.committed, usage.used(), settings.initialHeapSize}), limit);
  return usage;
}

void raisePeak(const Usage& usage) {
  Peaks& peaks = history.totals.peaks;
  peaks = {std::max(peaks.young, usage.young), std::max(peaks.old, usage.old), std::max(peaks.used, usage.used())};
}

void logCollection(const Collection& collection) {
  const uint64_t id = collection.serial - 1;
  const auto [before, after] = std::pair(collection.before, collection.after);
  log(Topic::GcStart, "GC({}) Pause {} ({})", id, collection.kind, collection.cause);
  log(Topic::GcHeap, "GC({}) Young: {}K->{}K", id, before.young >> 10, after.young >> 10);
  log(Topic::GcHeap, "GC({}) Old: {}K->{}K({}K)", id, before.old >> 10, after.old >> 10, after.committed >> 10);
  log(Topic::Gc, "GC({}) Pause {} ({}) {}M->{}M({}M) {:.3f}ms", id, collection.kind, collection.cause,
      before.used() / megabyte, after.used() / megabyte, after.committed / megabyte,
      static_cast<double>(collection.pauseNanos) / nanosPerMilli);
}

}  // namespace

void startHistory() {
  history.totals.creationNanos = monotonicNanos();
  log(Topic::Gc, "Using {}", settings.useBoehm ? "Boehm" : "Thresher");
  log(Topic::GcInit, "CPUs: {} available", settings.processorCount);
  log(Topic::GcInit, "Compressed Oops: {}", settings.compressedOops ? "Enabled" : "Disabled");
  log(Topic::GcInit, "Heap Initial Capacity: {}M", settings.initialHeapSize / megabyte);
  log(Topic::GcInit, "Heap Max Capacity: {}M", heapLimit() / megabyte);
}

void record(Collection collection) {
  collection.before = withinLimit(collection.before);
  collection.after = withinLimit(collection.after);
  {
    const std::scoped_lock guard(history.lock);
    Statistics::Series& series = history.totals.series[static_cast<size_t>(collection.scope)];
    collection.number = series.last.number + 1;
    collection.serial = history.totals.collections() + 1;
    series.last = collection;
    series.pauseNanos += collection.pauseNanos;
    raisePeak(collection.before);
    raisePeak(collection.after);
    if (history.watcher != nullptr) {
      if (history.recent.size() == rememberedCollections) history.recent.pop_front();
      history.recent.push_back(collection);
      history.watcher->give();
    }
  }
  logCollection(collection);
  notifyObservers(&Observer::collected, collection);
}

Statistics statistics() {
  Usage now;
  withoutCollection([&] { now = withinLimit(collector().usage()); });
  const std::scoped_lock guard(history.lock);
  raisePeak(history.totals.now = now);
  return history.totals;
}

void resetPeak(uint64_t Peaks::* figure) {
  const std::scoped_lock guard(history.lock);
  history.totals.peaks.*figure = 0;
}

void watchCollections(Event& collected) {
  const std::scoped_lock guard(history.lock);
  history.watcher = &collected;
}

std::vector<Collection> collectionsAfter(uint64_t serial) {
  const std::scoped_lock guard(history.lock);
  return {std::ranges::upper_bound(history.recent, serial, {}, &Collection::serial), history.recent.end()};
}

}  // namespace thresher::heap
