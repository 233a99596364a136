// A volatile store needs its full fence only for the sake of a thread that reads the field before this one's next
// volatile load. None can, while the object has not escaped. So a processor that keeps stores in order needs no
// fence. On others it must still order this store before the one that lets the object escape.
#include <algorithm>
#include <map>

#include "shark/passes/Escapes.h"
#include "shark/passes/Passes.h"

namespace thresher::shark {
namespace {

bool isVolatileStoreIntoNew(const Node& node) {
  return node.op == Op::StoreField && node.ordering == Ordering::Sequential && node.inputs[0]->op == Op::New;
}

// For each allocation that has such a store, the nodes that let it escape.
std::map<const Node*, std::vector<const Node*>> findEscapes(const Graph& graph, const Optimizations& enabled) {
  std::map<const Node*, std::vector<const Node*>> escapes;
  for (const Block* block : graph.blocks) {
    for (const Node* node : block->nodes) {
      if (isVolatileStoreIntoNew(*node)) escapes.try_emplace(node->inputs[0]);
    }
  }
  if (escapes.empty()) return escapes;
  for (const Block* block : graph.blocks) {
    for (const std::vector<Node*>* list : {&block->phis, &block->nodes}) {
      for (const Node* node : *list) {
        for (size_t i = 0; i < node->inputs.size(); i++) {
          const auto found = escapes.find(node->inputs[i]);
          if (found != escapes.end() && !isHarmlessUse(*node, i, enabled)) found->second.push_back(node);
        }
      }
    }
  }
  return escapes;
}

// Walks back from the store to the allocation, which dominates it.
bool mayFollowAny(const Graph& graph, const Node& store, const std::vector<const Node*>& escapes) {
  const Block* home = store.inputs[0]->block;
  std::vector<bool> precedes(graph.blockCount());
  for (std::vector<const Block*> pending{store.block}; !pending.empty();) {
    const Block* block = pending.back();
    pending.pop_back();
    if (block == home) continue;
    for (const Block* before : block->predecessors) {
      if (!precedes[before->id]) pending.push_back(before);
      precedes[before->id] = true;
    }
  }
  const std::vector<Node*>& nodes = store.block->nodes;
  return std::ranges::any_of(escapes, [&](const Node* escape) {
    if (precedes[escape->block->id]) return true;
    return escape->block == store.block &&
           (escape->op == Op::Phi || std::ranges::find(nodes, escape) < std::ranges::find(nodes, &store));
  });
}

}  // namespace

bool markUnpublishedStores(Graph& graph, const Optimizations& enabled) {
  if (!enabled.fenceElision) return false;
  const auto escapes = findEscapes(graph, enabled);
  bool changed = false;
  for (const Block* block : graph.blocks) {
    for (Node* node : block->nodes) {
      if (!isVolatileStoreIntoNew(*node) || mayFollowAny(graph, *node, escapes.at(node->inputs[0]))) continue;
      node->isUnpublished = true;
      changed = true;
    }
  }
  return changed;
}

}  // namespace thresher::shark
