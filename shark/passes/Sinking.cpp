// Partial escape analysis, for an object that escapes on some paths and is not used where they join the others again.
//
// A copy of it is made where those paths begin, and stands for it from there on. The original then does not escape, and
// removeAllocations replaces it by its fields.
#include <algorithm>
#include <map>
#include <set>

#include "shark/passes/Escapes.h"
#include "shark/passes/Passes.h"

namespace thresher::shark {
namespace {

constexpr double mostEscapingShare = 0.7;

struct Uses {
  std::vector<Node*> users;  // in order, with those whose states name it
  Block* escape = nullptr;   // dominates all that let it escape
  bool isMerged = false;     // by a phi
};

std::map<uint32_t, Uses> findUses(const Graph& graph, const Optimizations& enabled) {
  std::map<uint32_t, Uses> uses;  // by the allocation's id
  for (Block* block : graph.blocks) {
    for (const Node* phi : block->phis) {
      for (const Node* input : phi->inputs) {
        if (isReplaceable(*input)) uses[input->id].isMerged = true;
      }
    }
    for (Node* node : block->nodes) {
      const auto note = [&](const Node* value, bool escapes) {
        Uses& found = uses[value->id];
        if (found.users.empty() || found.users.back() != node) found.users.push_back(node);
        if (escapes) found.escape = found.escape == nullptr ? block : commonDominator(found.escape, block);
      };
      for (size_t i = 0; i < node->inputs.size(); i++) {
        const bool locks = node->op == Op::Lock || node->op == Op::Unlock;
        if (isReplaceable(*node->inputs[i])) note(node->inputs[i], locks || !isHarmlessUse(*node, i, enabled));
      }
      if (node->state == nullptr) continue;
      node->state->forEachValue([&](const Node* value) {
        if (isReplaceable(*value)) note(value, false);
      });
    }
  }
  return uses;
}

// Whether each use that can follow the escape's block, before the next allocation, is one that the copy can serve.
bool staysApart(const Graph& graph, const Node& allocation, const Uses& uses) {
  std::vector<bool> follows(graph.blockCount());
  for (std::vector<Block*> pending = uses.escape->successors; !pending.empty();) {
    const Block* block = pending.back();
    pending.pop_back();
    if (block == allocation.block || follows[block->id]) continue;
    follows[block->id] = true;
    pending.insert(pending.end(), block->successors.begin(), block->successors.end());
  }
  return !follows[uses.escape->id] && std::ranges::all_of(uses.users, [&](const Node* user) {
    return !follows[user->block->id] || uses.escape->dominates(user->block);
  });
}

void copyBefore(Graph& graph, Node& allocation, const Uses& uses, const Node& anchor) {
  Block& block = *uses.escape;
  std::vector<Node*> added;
  const auto add = [&](Node node) {
    node.state = nullptr;
    node.position = anchor.position;
    node.block = &block;
    return added.emplace_back(graph.newNode(std::move(node)));
  };
  Node* copy = add(allocation);
  std::set<int64_t> places;  // offsets or indices
  std::set<const FrameState*> earlierStates;
  for (const Node* user : uses.users) {
    if (block.dominates(user->block)) continue;
    earlierStates.insert(user->state);
    const bool isElement = user->op == Op::StoreElement;
    if ((user->op != Op::StoreField && !isElement) ||
        !places.insert(isElement ? user->inputs[1]->bits : user->offset).second)
      continue;
    Node store = *user;
    store.ordering = Ordering::Plain;
    if (isElement) store.inputs[2] = graph.evident();
    Node load = store;
    load.op = isElement ? Op::LoadElement : Op::LoadField;
    load.type = store.inputs.back()->type;
    load.inputs.pop_back();
    store.inputs.front() = copy;
    store.inputs.back() = add(std::move(load));
    add(std::move(store));
  }
  // The original's stores may have come before a fence, a volatile store or an unlock.
  if (!places.empty()) add({.op = Op::Publish, .inputs = {copy}});
  block.nodes.insert(std::ranges::find(block.nodes, &anchor), added.begin(), added.end());

  // A state that is shared with an earlier exit has had no side effect since, so the copy has not escaped there.
  const auto rename = [&](Node*& value) { value = value == &allocation ? copy : value; };
  for (Node* user : uses.users) {
    if (!block.dominates(user->block)) continue;
    std::ranges::for_each(user->inputs, rename);
    if (user->state != nullptr && !earlierStates.contains(user->state)) user->state->forEachValue(rename);
  }
}

// What the copy must come before. Null if its position might not say which handlers cover it.
const Node* anchorOf(const Uses& uses) {
  const auto first = std::ranges::find(uses.users, uses.escape, &Node::block);
  const Node* anchor = first != uses.users.end() ? *first : uses.escape->nodes.back();
  return anchor->op == Op::Jump ? nullptr : anchor;
}

}  // namespace

bool sinkAllocations(Graph& graph, VmQueries& vm, const Optimizations& enabled) {
  if (!enabled.escapeAnalysis || !enabled.allocationSinking) return false;
  std::vector<Node*> allocations;
  for (const Block* block : graph.blocks)
    std::ranges::copy_if(block->nodes, std::back_inserter(allocations),
                         [](const Node* x) { return isReplaceable(*x); });
  // A copy reads its fields from the original, so making one changes the uses of no other allocation.
  std::map<uint32_t, Uses> all = findUses(graph, enabled);
  bool changed = false;
  for (Node* allocation : allocations) {
    const Uses& uses = all[allocation->id];
    if (uses.escape == nullptr || uses.isMerged ||
        uses.escape->frequency >= mostEscapingShare * allocation->block->frequency)
      continue;
    const Node* anchor = anchorOf(uses);
    if (anchor == nullptr || mayCatch(graph, vm, anchor->position) || !staysApart(graph, *allocation, uses)) continue;
    copyBefore(graph, *allocation, uses, *anchor);
    changed = true;
  }
  return changed;
}

}  // namespace thresher::shark
