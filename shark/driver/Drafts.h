// LLVM takes long over each method that it optimises. While many wait, each gets a draft, which inlines less and
// has fewer of LLVM's passes. A draft counts its calls, and is replaced if it stays hot.
//
// A draft also samples the receivers of calls in the methods that it inlines: see frontend/Contexts.cpp. A method that
// spends much of its time on such calls gets one for that reason.
#pragma once

#include <cstdint>
#include <vector>

#include "shark/cache/CompiledMethod.h"
#include "shark/driver/Task.h"
#include "shark/oracle/Oracle.h"

namespace thresher::shark {

enum class Draft : uint8_t { None, ForBacklog, ForSamples };

// `backlog` is the number of other methods that wait to be optimised.
Draft firstChoiceOfDraft(const Task& task, uint64_t backlog);
// Given the graph that was parsed for the choice so far. If the answer differs, the method is parsed again.
Draft reviseChoiceOfDraft(const Task& task, Draft choice, const Graph& graph);
void makeDraft(Graph& graph);
std::vector<InlinedProfile> copyInlinedProfiles(const Graph& graph, const Oracle& oracle);

}  // namespace thresher::shark
