// LLVM takes long over each method that it optimises. While many wait, each gets a draft, which inlines less and
// has fewer of LLVM's passes. A draft counts its calls, and is replaced if it stays hot.
#pragma once

#include <cstdint>
#include <vector>

#include "shark/cache/CompiledMethod.h"
#include "shark/driver/Task.h"
#include "shark/oracle/Oracle.h"

namespace thresher::shark {

// `backlog` is the number of other methods that wait to be optimised.
bool wantsDraft(const Task& task, uint64_t backlog);
// Of a graph that has just been parsed. False, with nothing changed, if it would lose much as a draft.
bool makeDraft(Graph& graph);
std::vector<InlinedProfile> copyInlinedProfiles(const Graph& graph, const Oracle& oracle);

}  // namespace thresher::shark
