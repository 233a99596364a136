// How many objects of each class live.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace thresher::heap {

struct Population {
  std::string className;
  std::string moduleName;  // empty if it has none
  std::string moduleVersion;
  uint64_t objects = 0;
  uint64_t bytes = 0;  // of their cells
};

// Collects, and counts what is left. The largest come first.
std::vector<Population> takeCensus();

}  // namespace thresher::heap
