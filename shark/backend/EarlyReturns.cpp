#include "shark/backend/EarlyReturns.h"

#include <algorithm>

namespace thresher::shark {
namespace {

// It has no effect, and never calls.
bool needsNoFrame(const Block& block) {
  return std::all_of(block.nodes.begin(), block.nodes.end() - 1, [](const Node* node) {
    const Group group = node->info().group;
    const bool maySearch = node->op == Op::InstanceOf && node->subtypeTest == SubtypeTest::Search;
    return node->isEffectless() && group != Group::Call && group != Group::Snippet && group != Group::Vector &&
           node->op != Op::IdentityHash && !maySearch;
  });
}

// The last of the blocks that simply follow one another from this one. Null if any needs a frame.
const Block* endOfFrameless(const Block* block) {
  for (; needsNoFrame(*block); block = block->successors[0]) {
    if (block->nodes.back()->op != Op::Jump || block->successors[0]->predecessors.size() != 1) return block;
  }
  return nullptr;
}

bool returnsAtOnce(const Block& block) {
  const Op end = block.nodes.back()->op;
  return end == Op::Return || (end == Op::Jump && block.successors[0]->nodes.front()->op == Op::Return);
}

}  // namespace

EarlyReturns::EarlyReturns(const Graph& graph) : linking(graph.blocks.front()) {
  if (!graph.returnsEarly || !graph.linksFrame || graph.entersAtLoop) return;
  for (const Block* fork = endOfFrameless(linking); fork != nullptr && fork->nodes.back()->op == Op::Branch;
       fork = endOfFrameless(linking)) {
    const auto early = std::ranges::find_if(fork->successors, [](const Block* side) {
      const Block* end = endOfFrameless(side);
      return end != nullptr && returnsAtOnce(*end);
    });
    if (early == fork->successors.end()) return;
    returning.push_back(endOfFrameless(*early));
    linking = fork->successors[early == fork->successors.begin() ? 1 : 0];
  }
}

}  // namespace thresher::shark
