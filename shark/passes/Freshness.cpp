// The parser does not know what a loop holds when it begins one, so it tests for stale code in each that inlines a
// call.
#include "shark/passes/Passes.h"

namespace thresher::shark {

void removeNeedlessStaleTests(Graph& graph) {
  std::vector<bool> mayBeStaleAfter(graph.blockCount());
  const auto follow = [&](const Block& block, bool removes) {
    bool mayBeStale =
        std::ranges::any_of(block.predecessors, [&](const Block* x) -> bool { return mayBeStaleAfter[x->id]; });
    for (Node* node : block.nodes) {
      if (node->op == Op::IsStale && !mayBeStale && removes) node->replacement = graph.constant(Type::Bool, 0);
      mayBeStale = node->op != Op::IsStale && (mayBeStale || node->acquires());
    }
    return mayBeStale;
  };
  for (bool changed = true; changed;) {
    changed = false;
    for (const Block* block : graph.blocks) {
      if (!mayBeStaleAfter[block->id] && follow(*block, false)) mayBeStaleAfter[block->id] = changed = true;
    }
  }
  for (const Block* block : graph.blocks) follow(*block, true);
  graph.applyReplacements();
}

}  // namespace thresher::shark
