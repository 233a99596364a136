// The monotonic clock, which System.nanoTime reads. A signal handler may call these.
#pragma once

#include <chrono>
#include <cstdint>

namespace thresher {

constexpr int64_t nanosPerMilli = 1'000'000;
constexpr int64_t nanosPerSecond = 1'000'000'000;

inline int64_t monotonicNanos() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}
inline int64_t monotonicMillis() { return monotonicNanos() / nanosPerMilli; }

// Since the epoch.
inline int64_t wallNanos() {
  return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}
inline int64_t wallMillis() { return wallNanos() / nanosPerMilli; }

}  // namespace thresher
