// How much a method has been used of late. A program starts in phases, so a method that was hot in the last one may
// never run again, and the compiler should not spend the next phase on it.
#pragma once

#include <chrono>
#include <cmath>
#include <cstdint>
#include <utility>

namespace thresher::shark {

class Heat {
 public:
  // Nothing says when that hotness was gained, so only part of it counts.
  explicit Heat(uint64_t hotness) : seen_(hotness), value_(static_cast<double>(hotness) / 4) {}

  using Seconds = std::chrono::duration<double>;

  // The share of any heat that outlasts an interval. It halves in 20 ms at first, and in seconds once the program has
  // needed seconds of compiling. By then many methods are only warm, and each of their rare reports would put one ahead
  // of those in steady use.
  static double shareLeft(Seconds interval, Seconds spentCompiling) {
    const double halfLife = 0.02 + (spentCompiling.count() * spentCompiling.count() / 8);
    return std::exp2(-interval.count() / halfLife);
  }

  // False if the method has not reported since. Its hotness starts again when its code is revoked.
  bool update(uint64_t hotness, double shareLeft) {
    const uint64_t gained = hotness >= seen_ ? hotness - seen_ : hotness;
    value_ = (value_ * shareLeft) + static_cast<double>(gained);
    return std::exchange(seen_, hotness) != hotness;
  }

  [[nodiscard]] double value() const { return value_; }

 private:
  uint64_t seen_;
  double value_;
};

}  // namespace thresher::shark
