// How much to allocate between collections, when to trace the whole heap, and how much memory to keep.
#pragma once

#include <atomic>
#include <cstdint>

#include "vm/heap/Statistics.h"

namespace thresher::generational {

class Policy {
 public:
  Policy();

  [[nodiscard]] uint64_t nurseryBytes() const { return nursery_.load(std::memory_order_relaxed); }
  // `tracingNanos` is the part of the pause that a smaller nursery would have shortened, and `unusedBytes` what the
  // threads' lists still held.
  void afterYoung(int64_t startNanos, int64_t pauseNanos, int64_t tracingNanos, uint64_t unusedBytes);

  // How many gaps between old cells the program has filled since the last pause.
  void noteGaps(uint64_t gaps);

  void noteSurvival(uint64_t youngBytes, uint64_t promotedBytes);
  [[nodiscard]] bool wantsEvacuation() const;
  // Only a collection can fill the gaps in packed spans, so those may take no more than a part of the heap.
  [[nodiscard]] static uint64_t packingLimit(const heap::Usage& usage);

  // These take the usage after a young collection.
  [[nodiscard]] bool wantsWholeTrace(const heap::Usage& usage) const;
  void beginWholeTrace(const heap::Usage& usage);
  // How long a pause should help the concurrent trace, which promotion may outrun.
  [[nodiscard]] int64_t assistNanos(const heap::Usage& usage) const;
  // Once the heap has been swept.
  void afterWholeTrace(const heap::Usage& usage);

  // What the allocator may leave unused in short gaps: nothing, if free memory is short.
  [[nodiscard]] uint64_t spareBytes(const heap::Usage& usage) const;
  // What the heap will need until the next whole trace ends.
  [[nodiscard]] uint64_t wantedResidentBytes(const heap::Usage& usage) const;

 private:
  std::atomic<uint64_t> nursery_{0};
  int64_t lastPauseEnd_;
  bool areSurvivorsDense_ = false;
  uint64_t live_ = 0;  // after the last whole trace
  uint64_t metadataAtLive_ = 0;
  uint64_t growth_ = 0;     // of the old generation, that starts the next one
  uint64_t leastGaps_ = 0;  // between two pauses, since the last whole trace
  uint64_t extraGaps_ = 0;  // beyond that, in all of them
  uint64_t oldAtStart_ = 0;
  uint64_t allowedPromotion_ = 0;  // during it
};

}  // namespace thresher::generational
