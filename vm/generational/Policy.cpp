#include "vm/generational/Policy.h"

#include <algorithm>

#include "vm/heap/Collector.h"
#include "vm/support/Clock.h"
#include "vm/support/Settings.h"

namespace thresher::generational {
namespace {

using heap::heapLimit;
using heap::megabyte;
using heap::minus;

// The nursery stays small, for the cache's sake, while its pauses take little of the time.
constexpr uint64_t leastNursery = 8 * megabyte;
constexpr uint64_t usualNurseryPerProcessor = 24 * megabyte;
constexpr uint64_t usualNurseriesAtMost = 4;
// Beside a large old generation it may be larger, since a server's requests in flight survive whatever its size.
constexpr uint64_t liveBytesPerNurseryByte = 3;
constexpr uint64_t nurseryPerUnusedByte = 8;  // many threads with half-used lists need a larger one
constexpr double shareToGrow = 0.02;
constexpr double shareToShrink = 0.01;
constexpr int64_t longestTracingNanos = 30 * nanosPerMilli;

// Survivors that are this part of the nursery lie close enough where they are.
constexpr uint64_t denseFraction = 3;

// The old generation may grow by this part of what was live, or by half a nursery, before it is traced again.
constexpr uint64_t growthFraction = 3;
constexpr uint64_t leastGrowth = 12 * megabyte;
// Promoted cells that die soon cut the nursery into ever more gaps. The heap is traced once filling those has cost as
// much as a trace does: so many gaps, and one more for these bytes.
constexpr uint64_t gapsPerTrace = 100'000;
constexpr uint64_t liveBytesPerGap = 32;
constexpr int64_t longestAssistNanos = 10 * nanosPerMilli;

uint64_t smallestNursery() { return std::min(std::max(leastNursery, settings.initialHeapSize / 4), heapLimit() / 4); }

}  // namespace

Policy::Policy() : nursery_(smallestNursery()), lastPauseEnd_(monotonicNanos()) { afterWholeTrace({}); }

void Policy::afterYoung(int64_t startNanos, int64_t pauseNanos, int64_t tracingNanos, uint64_t unusedBytes) {
  const int64_t end = startNanos + pauseNanos;
  const double share = static_cast<double>(pauseNanos) / static_cast<double>(end - lastPauseEnd_ + 1);
  lastPauseEnd_ = end;
  const uint64_t usual = settings.processorCount * usualNurseryPerProcessor;
  const uint64_t cheap = std::max(usual, live_ / liveBytesPerNurseryByte) + (unusedBytes * nurseryPerUnusedByte);
  uint64_t bytes = nurseryBytes();
  // Past the cheap size, pauses must take ever more of the time to be worth the memory.
  const double excess = static_cast<double>(bytes) / static_cast<double>(cheap);
  if (tracingNanos > longestTracingNanos) {
    bytes = bytes * 2 / 3;
  } else if (share > shareToGrow * std::max(excess, 1.0) && tracingNanos < longestTracingNanos / 2) {
    bytes = bytes < cheap ? std::min(bytes + (bytes / 2), cheap) : bytes + (bytes / 8);
  } else if (share < (excess > 1 ? shareToGrow * excess * 3 / 4 : shareToShrink)) {
    bytes -= bytes / 8;
  }
  bytes = std::min({bytes, std::max(cheap, usualNurseriesAtMost * usual), heapLimit() / 2});
  nursery_ = std::max(bytes, std::min(smallestNursery(), 4 * leastNursery));
}

void Policy::noteGaps(uint64_t gaps) {
  leastGaps_ = std::min(leastGaps_, gaps);
  extraGaps_ += gaps - leastGaps_;
}

void Policy::noteSurvival(uint64_t youngBytes, uint64_t promotedBytes) {
  areSurvivorsDense_ = promotedBytes > youngBytes / denseFraction;
}

bool Policy::wantsEvacuation() const { return !areSurvivorsDense_ || settings.collectEvery != 0; }

uint64_t Policy::packingLimit(const heap::Usage& usage) { return usage.young + (heapLimit() / 2); }

bool Policy::wantsWholeTrace(const heap::Usage& usage) const {
  if (extraGaps_ >= gapsPerTrace + (live_ / liveBytesPerGap)) return true;
  const uint64_t promoted = minus(usage.old, live_);
  const uint64_t room = minus(heapLimit(), usage.occupied + nurseryBytes());
  return promoted + (heap::lifetimes::metadataBytes() - metadataAtLive_) >= growth_ ||
         (promoted >= room && promoted >= heapLimit() / 32);
}

void Policy::beginWholeTrace(const heap::Usage& usage) {
  oldAtStart_ = usage.old;
  allowedPromotion_ = std::min(growth_, minus(heapLimit(), usage.occupied) / 2);
}

int64_t Policy::assistNanos(const heap::Usage& usage) const {
  return minus(usage.old, oldAtStart_) > allowedPromotion_ ? longestAssistNanos : 0;
}

void Policy::afterWholeTrace(const heap::Usage& usage) {
  // What made the nursery grow has gone, and its memory can go back too.
  if (usage.old < live_ / 2) nursery_ = smallestNursery();
  live_ = usage.old;
  leastGaps_ = UINT64_MAX;
  extraGaps_ = 0;
  metadataAtLive_ = heap::lifetimes::metadataBytes();
  growth_ =
      std::max({leastGrowth, nurseryBytes() / 2, live_ / growthFraction, minus(settings.initialHeapSize / 2, live_)});
}

uint64_t Policy::spareBytes(const heap::Usage& usage) const {
  return usage.occupied > heapLimit() / 4 * 3 ? 0 : (nurseryBytes() / 2) + (live_ / 8);
}

uint64_t Policy::wantedResidentBytes(const heap::Usage& usage) const {
  const uint64_t stillToPromote = minus(live_ + (2 * growth_), usage.old);
  return std::max(settings.initialHeapSize, usage.occupied + stillToPromote + (2 * nurseryBytes()));
}

}  // namespace thresher::generational
