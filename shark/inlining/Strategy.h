// What one compilation is allowed to do. The driver derives it from the tier and the settings.
#pragma once

#include <cstdint>
#include <optional>
#include <random>

#include "vm/support/Optimizations.h"

namespace thresher::shark {

struct Strategy {
  bool optimizes = true;  // if not, it inlines only what costs nothing, and hoists no checks
  bool counts = false;    // goes on with the profile, and is compiled again if it stays hot
  bool samples = false;   // a draft: see frontend/Contexts.cpp
  bool replacesDraft = false;
  // Whether what the profile has not seen is left to the interpreter.
  bool speculates = true;
  bool prunesRoot = true;        // whether that goes for the branches of the outermost method too
  std::optional<uint32_t> loop;  // the bci to enter at, for on-stack replacement
  uint64_t failEvery = 0;        // stress: every Nth guard fails
  uint64_t stressSeed = 0;       // if not 0, some choices of inlining and pruning are made at random
  double effort = 1;             // scales the budget for inlining
  Optimizations enabled;
  bool isDebuggable = false;       // it keeps the visible locals, and can leave after each call
  bool reportsExceptions = false;  // it leaves for the interpreter with each one
  bool assumes = optimizes && speculates && enabled.assumptions;  // see vm/code/Assumptions.h
  bool inlinesSnippets = optimizes && enabled.inlining;
};

// Thrown for a method that must stay interpreted.
struct Refusal {
  const char* reason;
};

// The random choices of -XX:SharkStressSeed.
class StressDice {
 public:
  explicit StressDice(uint64_t seed) : isOn_(seed != 0), random_(seed) {}
  // True about once in `odds` calls, and never without a seed.
  bool oneIn(uint64_t odds) { return isOn_ && random_() % odds == 0; }

 private:
  bool isOn_;
  std::mt19937_64 random_;
};

}  // namespace thresher::shark
