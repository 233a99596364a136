// How much of the heap each class takes.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "vm/heap/Roots.h"
#include "vm/objects/Object.h"

namespace thresher::heap {

struct ClassUsage {
  std::string className;
  std::string moduleName;  // empty if it has none
  std::string moduleVersion;
  uint64_t objects = 0;
  uint64_t bytes = 0;  // of their cells
};

// Collects, and counts what is left. The largest come first.
std::vector<ClassUsage> takeHistogram();

}  // namespace thresher::heap
