// What the passes that remove and move allocations share.
#pragma once

#include <cstddef>
#include <cstdint>

#include "shark/ir/Graph.h"
#include "shark/ir/VmQueries.h"
#include "vm/support/Optimizations.h"

namespace thresher::shark {

// Whether it allocates a short array whose class and length are known, or an instance that the collector need not know
// of: not a java.lang.ref.Reference.
bool isReplaceable(const Node& node);

// Whether the user only reads, writes or locks the allocation that is that input of it.
bool isHarmlessUse(const Node& user, size_t input, const Optimizations& enabled);

// Whether an exception at that position would run a handler or release a lock. An allocation there needs a frame state.
inline bool mayCatch(const Graph& graph, VmQueries& vm, int32_t position) {
  for (; position >= 0; position = graph.positions[position].caller) {
    if (vm.catchesAt(graph.positions[position].method, graph.positions[position].bci)) return true;
  }
  return false;
}

}  // namespace thresher::shark
