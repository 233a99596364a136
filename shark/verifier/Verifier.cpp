#include "shark/verifier/Verifier.h"

#include <fmt/core.h>

#include "shark/ir/Assertion.h"
#include "shark/verifier/Rules.h"

namespace thresher::shark {

void reject(const Node& node, std::string_view complaint) {
  throw CompilerFault(fmt::format("v{} ({}) {}", node.id, node.info().name, complaint));
}

void reject(const Block& block, std::string_view complaint) {
  throw CompilerFault(fmt::format("b{} {}", block.id, complaint));
}

void verifyGraph(const Graph& graph, Program* program) {
  verifyStructure(graph);
  verifyProofs(graph, program);
  if (program != nullptr) verifyFrameStates(graph, *program);
}

}  // namespace thresher::shark
