#include <algorithm>

#include "shark/passes/Folding.h"
#include "shark/passes/Passes.h"

namespace thresher::shark {
namespace {

// The one value that it can have, or null.
Node* onlyInput(Node& phi) {
  Node* only = nullptr;
  for (Node* input : phi.inputs) {
    input = resolved(input);
    if (input == &phi || input == only) continue;
    if (only != nullptr) return nullptr;
    only = input;
  }
  return only;
}

// Operands that need no facts take the unrefined object, so that a refinement pins only the users that need it.
void updateOperands(Node& node) {
  for (size_t i = 0; i < node.inputs.size(); i++) {
    Node*& input = node.inputs[i];
    input = resolved(input);
    while (input->op == Op::Refine && !node.usesFactsOf(i)) input = resolved(input->inputs[0]);
  }
}

bool foldAll(Graph& graph, VmQueries& vm) {
  bool changed = false;
  for (Block* block : graph.blocks) {
    for (Node* phi : block->phis) {
      updateOperands(*phi);
      changed |= (phi->replacement = onlyInput(*phi)) != nullptr;
    }
    for (Node* node : block->nodes) {
      updateOperands(*node);
      if (node->isTest() && node->inputs[0]->isConstant(node->expected ? 1 : 0)) {
        node->replacement = graph.evident();
      } else if (node->isEffectless()) {
        node->replacement = fold(graph, vm, *node);
      }
      changed |= node->replacement != nullptr;
    }
  }
  graph.applyReplacements();
  return changed;
}

// Removes what follows a test that always fails. That code may treat an object as one of another class.
bool cutAtFailure(Graph& graph, Block& block) {
  const auto failing = std::ranges::find_if(block.nodes, [](const Node* node) {
    return node->isTest() && node->inputs[0]->isConstant(node->expected ? 0 : 1);
  });
  if (failing == block.nodes.end() || failing[1]->op == Op::Unwind) return false;
  FrameState* state = (*failing)->state;
  block.nodes.erase(state != nullptr ? failing : failing + 1, block.nodes.end());
  block.nodes.push_back(
      graph.newNode({.op = state != nullptr ? Op::Deoptimize : Op::Unwind, .state = state, .block = &block}));
  block.successors.clear();
  block.keys.clear();
  block.weights.clear();
  return true;
}

bool takeDecidedSide(Block& block) {
  Node& end = *block.nodes.back();
  if ((end.op != Op::Branch && end.op != Op::Switch) || !end.inputs[0]->isConstant()) return false;
  const int64_t key = end.inputs[0]->bits;
  const auto side = end.op == Op::Branch ? 1 - key : std::ranges::find(block.keys, key) - block.keys.begin();
  block.successors = {block.successors[side]};
  block.keys.clear();
  block.weights.clear();
  end.become({.op = Op::Jump});
  return true;
}

bool removeDeadPaths(Graph& graph) {
  bool changed = false;
  for (Block* block : graph.blocks) changed |= cutAtFailure(graph, *block) || takeDecidedSide(*block);
  if (changed) graph.orderBlocks();
  return changed;
}

void removeUnused(Graph& graph) {
  std::vector<bool> used(graph.nodeCount());
  std::vector<Node*> pending;
  const auto use = [&](Node* node) {
    if (!used[node->id]) pending.push_back(node);
    used[node->id] = true;
  };
  for (const Block* block : graph.blocks) {
    for (Node* node : block->nodes) {
      if (!node->isEffectless()) use(node);
    }
  }
  while (!pending.empty()) {
    const Node* node = pending.back();
    pending.pop_back();
    std::ranges::for_each(node->inputs, use);
    if (node->state != nullptr) node->state->forEachValue(use);
  }
  for (Block* block : graph.blocks) {
    std::erase_if(block->phis, [&](const Node* node) { return !used[node->id]; });
    std::erase_if(block->nodes, [&](const Node* node) { return !used[node->id]; });
  }
}

}  // namespace

void simplify(Graph& graph, VmQueries& vm) {
  while (foldAll(graph, vm) || removeDeadPaths(graph)) {
  }
  removeUnused(graph);
}

}  // namespace thresher::shark
