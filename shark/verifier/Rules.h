// The parts of the verifier. Each relies on those before it.
#pragma once

#include <string_view>

#include "shark/verifier/Verifier.h"

namespace thresher::shark {

void verifyStructure(const Graph& graph);
// For Structure.cpp, of a node of the Vector group whose types fit its letters.
bool hasFittingLanes(const Node& node);
void verifyProofs(const Graph& graph, Program* program);
void verifyFrameStates(const Graph& graph, Program& program);

[[noreturn]] void reject(const Node& node, std::string_view complaint);
[[noreturn]] void reject(const Block& block, std::string_view complaint);

template <class Part>
void demand(bool holds, const Part& part, std::string_view complaint) {
  if (!holds) reject(part, complaint);
}

}  // namespace thresher::shark
