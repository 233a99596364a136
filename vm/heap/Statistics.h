// The heap's size, and the history of its collections.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "vm/safepoints/Event.h"

namespace thresher::heap {

// What a collection traces: the cells allocated since the last one, or all.
enum class Scope : uint8_t { Young, Whole };

struct Usage {
  [[nodiscard]] uint64_t used() const { return young + old; }

  uint64_t young = 0;      // allocated since the last collection
  uint64_t old = 0;        // that have outlived one
  uint64_t occupied = 0;   // the blocks that hold any of them; this is what -Xmx limits
  uint64_t committed = 0;  // these, and the free ones that are resident
};

struct Collection {
  Scope scope = Scope::Whole;
  const char* kind = "";  // for the log: "Young", "Remark", "Full"
  const char* cause = "";
  int64_t startNanos = 0;  // by CLOCK_MONOTONIC
  int64_t pauseNanos = 0;
  Usage before;
  Usage after;
  uint64_t number = 0;  // from 1, among those of its scope
  uint64_t serial = 0;  // from 1, among all
};

struct Peaks {
  uint64_t young = 0;
  uint64_t old = 0;
  uint64_t used = 0;
};

struct Statistics {
  struct Series {
    uint64_t pauseNanos = 0;
    Collection last;  // its number is their count
  };

  [[nodiscard]] const Series& of(Scope scope) const { return series[static_cast<size_t>(scope)]; }
  [[nodiscard]] uint64_t collections() const { return series[0].last.number + series[1].last.number; }

  Usage now;
  Peaks peaks;
  std::array<Series, 2> series;
  int64_t creationNanos = 0;
};

// No figure exceeds the heap's limit.
Statistics statistics();
void resetPeak(uint64_t Peaks::* figure);

// The event is given after each collection from now on.
void watchCollections(Event& collected);
// Those after the one with this serial, as far as they are remembered.
std::vector<Collection> collectionsAfter(uint64_t serial);

}  // namespace thresher::heap
