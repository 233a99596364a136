// A branch on an invariant goes the same way in every round. So it is made once, before the loop, to choose between two
// copies. In each copy what was conditional runs in every round, and its checks can leave the loop.
#include <algorithm>
#include <map>
#include <set>

#include "shark/passes/Loop.h"

namespace thresher::shark {
namespace {

constexpr size_t mostCopiedNodes = 150;
constexpr double fewestRounds = 4;

size_t sizeOf(const Block& block) {
  return std::ranges::count_if(block.nodes, [](const Node* x) { return hasCost(*x); });
}

// A proof cannot pass through a phi, and nor can what the verifier relates one to.
bool mayMerge(const Node& value) {
  const bool isNumber = value.type == Type::Int || value.type == Type::Long || isFloating(value.type);
  if (isNumber) return value.op != Op::ArrayLength && value.op != Op::Widen;
  return value.type == Type::Reference &&
         (value.op == Op::Phi || value.op == Op::LoadField || value.op == Op::LoadElement);
}

class Unswitching {
 public:
  Unswitching(const Loop& loop, Block& switching) : loop_(loop), graph_(*loop.graph), switching_(switching) {}

  bool run() {
    if (!findRegion()) return false;
    for (Block* exit : exits_) region_.push_back(&splitEdgeTo(*exit));
    copyRegion();
    Node* test = switching_.nodes.back()->inputs[0];
    const std::array entries{&enter(*loop_.header), &enter(*blocks_[loop_.header])};
    Block& before = *loop_.preheader;
    std::erase_if(before.nodes, isEntryState);
    before.nodes.back()->become({.op = Op::Branch, .inputs = {test}});
    before.successors = {entries[0], entries[1]};
    before.weights = switching_.weights;
    graph_.orderBlocks();
    mergeCopies();
    decide(*blocks_[&switching_], 1, *entries[1]);
    decide(switching_, 0, *entries[0]);
    graph_.orderBlocks();
    return true;
  }

 private:
  static bool isEntryState(const Node* node) { return node->op == Op::LoopEntry || node->op == Op::ShortLoopEntry; }

  // What is copied is the loop, and the blocks that leave the method from it.
  bool findRegion() {
    region_ = loop_.blocks;
    for (const Block* block : loop_.blocks) {
      for (Block* next : block->successors) {
        if (!loop_.contains(next)) (next->successors.empty() ? region_ : exits_).push_back(next);
      }
    }
    size_t size = 0;
    for (const Block* block : region_) {
      size += sizeOf(*block);
      for (const std::vector<Node*>* list : {&block->phis, &block->nodes}) {
        for (const Node* node : *list) copies_[node] = nullptr;
      }
    }
    bool mayCopy = size <= mostCopiedNodes && std::ranges::none_of(exits_, [](const Block* exit) {
                     return exit->nodes.front()->op == Op::Assume;
                   });
    const auto use = [&](const Node* value) { mayCopy &= !copies_.contains(value) || mayMerge(*value); };
    forEachNodeOutside([&](const Node& node) {
      std::ranges::for_each(node.inputs, use);
      if (node.state != nullptr) node.state->forEachValue(use);
    });
    return mayCopy;
  }

  template <class Visit>
  void forEachNodeOutside(Visit visit) {
    std::vector<Node*> nodes;
    for (const Block* block : graph_.blocks) {
      if (std::ranges::find(region_, block) != region_.end() || copiedBlocks_.contains(block)) continue;
      nodes.insert(nodes.end(), block->phis.begin(), block->phis.end());
      nodes.insert(nodes.end(), block->nodes.begin(), block->nodes.end());
    }
    for (Node* node : nodes) visit(*node);
  }

  Block& newBlockBefore(Block& next) {
    Block& block = *graph_.newBlock();
    block.nodes = {graph_.newNode({.op = Op::Jump, .block = &block})};
    block.predecessors = {std::exchange(next.predecessors[0], &block)};
    block.successors = {&next};
    return block;
  }

  Block& splitEdgeTo(Block& exit) {
    Block& edge = newBlockBefore(exit);
    edge.frequency = exit.frequency;
    std::ranges::replace(edge.predecessors[0]->successors, &exit, &edge);
    return edge;
  }

  Block& enter(Block& header) {
    Block& entry = newBlockBefore(header);
    entry.frequency = loop_.preheader->frequency;
    for (const Node* node : loop_.preheader->nodes) {
      if (!isEntryState(node)) continue;
      (*entry.nodes.insert(entry.nodes.end() - 1, graph_.newNode(*node)))->block = &entry;
    }
    return entry;
  }

  void copyRegion() {
    for (const Block* block : region_) {
      Block& copy = *(blocks_[block] = graph_.newBlock());
      copiedBlocks_.insert(&copy);
      const uint32_t id = copy.id;
      copy = *block;
      copy.id = id;
      for (std::vector<Node*>* list : {&copy.phis, &copy.nodes}) {
        for (Node*& node : *list) {
          const Node* original = node;
          node = copies_[original] = graph_.newNode(*original);
          node->block = &copy;
        }
      }
    }
    const auto toCopy = [&](Node*& value) { value = copies_.contains(value) ? copies_[value] : value; };
    for (const Block* block : region_) {
      Block& copy = *blocks_[block];
      for (Block*& previous : copy.predecessors) previous = blocks_.contains(previous) ? blocks_[previous] : previous;
      for (Block*& next : copy.successors) {
        if (blocks_.contains(next)) {
          next = blocks_[next];
        } else {
          next->predecessors.push_back(&copy);
        }
      }
      for (Node* phi : copy.phis) std::ranges::for_each(phi->inputs, toCopy);
      for (Node* node : copy.nodes) rewrite(*node, nullptr, toCopy);
    }
  }

  // Nodes with the same `place` go on sharing a state.
  template <class Rename>
  void rewrite(Node& node, const Block* place, Rename rename) {
    std::ranges::for_each(node.inputs, rename);
    bool namesCopied = false;
    if (node.state != nullptr)
      node.state->forEachValue([&](const Node* value) { namesCopied |= copies_.contains(value); });
    if (!namesCopied) return;
    FrameState*& state = states_[{node.state, place}];
    if (state == nullptr) {
      *(state = graph_.newState()) = *node.state;
      state->forEachValue(rename);
    }
    node.state = state;
  }

  // The nearest block above, or itself, that is in one of the copies or in which paths from both meet.
  Block& placeOf(Block& block) const {
    Block* place = &block;
    while (!blocks_.contains(place) && !copiedBlocks_.contains(place) && place->dominator != loop_.preheader &&
           place->dominator != nullptr)
      place = place->dominator;
    return *place;
  }

  Node* valueIn(Block& block, Node* value) {
    if (!copies_.contains(value)) return value;
    Block& place = placeOf(block);
    if (blocks_.contains(&place)) return value;
    if (copiedBlocks_.contains(&place)) return copies_[value];
    if (const auto known = phis_.find({value, &place}); known != phis_.end()) return known->second;
    Node* phi = phis_[{value, &place}] = place.phis.emplace_back(
        graph_.newNode({.op = Op::Phi, .type = value->type, .fact = value->fact, .block = &place}));
    for (Block* previous : place.predecessors) phi->inputs.push_back(valueIn(*previous, value));
    return phi;
  }

  void mergeCopies() {
    forEachNodeOutside([&](Node& node) {
      if (node.op != Op::Phi)
        return rewrite(node, &placeOf(*node.block), [&](Node*& value) { value = valueIn(*node.block, value); });
      for (size_t i = 0; i < node.inputs.size(); i++)
        node.inputs[i] = valueIn(*node.block->predecessors[i], node.inputs[i]);
    });
  }

  // What the branch proved is proven from the copy's entry on.
  static void decide(Block& block, size_t way, Block& entry) {
    Block& side = *block.successors[way];
    block.nodes.back()->become({.op = Op::Jump});
    block.successors = {&side};
    block.weights.clear();
    while (side.nodes.front()->op == Op::Assume) {
      (*entry.nodes.insert(entry.nodes.begin(), side.nodes.front()))->block = &entry;
      side.nodes.erase(side.nodes.begin());
    }
  }

  const Loop& loop_;
  Graph& graph_;
  Block& switching_;
  std::vector<Block*> region_;
  std::vector<Block*> exits_;
  std::map<const Block*, Block*> blocks_;  // the copy of each
  std::set<const Block*> copiedBlocks_;
  std::map<const Node*, Node*> copies_;
  std::map<std::pair<const FrameState*, const Block*>, FrameState*> states_;
  std::map<std::pair<const Node*, const Block*>, Node*> phis_;
};

bool isBusyFork(const Loop& loop, const Block& block) {
  return block.nodes.back()->op == Op::Branch && loop.contains(block.successors[0]) &&
         loop.contains(block.successors[1]) && block.frequency >= fewestRounds * loop.preheader->frequency;
}

}  // namespace

bool unswitch(const Loop& loop, VmQueries& vm) {
  if (std::ranges::none_of(loop.blocks, [&](const Block* x) { return isBusyFork(loop, *x); })) return false;
  hoistInvariants(loop, vm);
  const auto switching = std::ranges::find_if(loop.blocks, [&](const Block* x) {
    return isBusyFork(loop, *x) && loop.isInvariant(x->nodes.back()->inputs[0]);
  });
  return switching != loop.blocks.end() && Unswitching(loop, **switching).run();
}

}  // namespace thresher::shark
