// Code becomes stale only while the world is stopped. So a test for an assumption is needed only after a stop. Of a
// redefinition a thread can tell only by synchronising after that. The parser tests after each synchronisation, and in
// each loop that inlines a call. Most have no stop before them.
#include <algorithm>
#include <utility>

#include "shark/passes/Passes.h"

namespace thresher::shark {
namespace {

// Since the last test.
enum class Exposure : uint8_t { None, Stopped, Synchronized };

Exposure follow(Graph& graph, const Block& block, Exposure exposure, bool removes) {
  for (Node* node : block.nodes) {
    if (node->op == Op::IsStale && exposure >= (node->forAssumption ? Exposure::Stopped : Exposure::Synchronized)) {
      exposure = Exposure::None;
    } else if (node->op == Op::IsStale && removes) {
      node->replacement = graph.constant(Type::Bool, 0);
    }
    if (node->mayStop()) exposure = std::max(exposure, Exposure::Stopped);
    if (node->acquires() && exposure == Exposure::Stopped) exposure = Exposure::Synchronized;
  }
  return exposure;
}

}  // namespace

void removeNeedlessStaleTests(Graph& graph) {
  std::vector<Exposure> after(graph.blockCount());
  const auto before = [&](const Block& block) {
    Exposure most = block.predecessors.empty() ? Exposure::Stopped : Exposure::None;  // by the prologue
    for (const Block* each : block.predecessors) most = std::max(most, after[each->id]);
    return most;
  };
  for (bool changed = true; std::exchange(changed, false);) {
    for (const Block* block : graph.blocks) {
      const Exposure exposure = follow(graph, *block, before(*block), false);
      changed |= exposure > after[block->id];
      after[block->id] = std::max(after[block->id], exposure);
    }
  }
  for (const Block* block : graph.blocks) follow(graph, *block, before(*block), true);
  graph.applyReplacements();
}

}  // namespace thresher::shark
