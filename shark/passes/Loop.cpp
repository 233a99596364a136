#include "shark/passes/Loop.h"

#include <algorithm>
#include <ranges>

#include "shark/passes/Passes.h"

namespace thresher::shark {
namespace {

constexpr double busyFrequency = 3;

bool isPoll(const Node& node) { return node.op == Op::Poll || node.op == Op::Count; }
bool changesAtPolls(const Node& node) {
  return node.op == Op::Load && node.alias == Alias::Thread && node.inputs[0]->op != Op::Thread;
}

// A load is safe where the checks before it have passed. All that bear on an invariant load are invariant too, so
// it may leave the loop if they all have.
class Hoisting {
 public:
  explicit Hoisting(const Loop& loop) : loop_(loop) {}

  void run() {
    for (Block* block : loop_.blocks) {
      const bool always = loop_.runsEveryIteration(block);
      std::erase_if(block->nodes, [&](Node* node) { return tryHoist(*node, always); });
    }
  }

 private:
  bool tryHoist(Node& node, bool always) {
    const auto isInvariant = [&](const Node* input) { return loop_.isInvariant(input); };
    if (node.op == Op::Guard || node.op == Op::Check || node.op == Op::Branch) {
      if (!always || !isInvariant(node.inputs[0])) return false;
      const bool movable = loop_.entryState != nullptr && (node.op == Op::Guard || node.has(Node::Hoistable));
      if (movable) loop_.guard(node.inputs[0], node.has(Node::Expected));
      behindTest_ |= !movable;
      return movable;
    }
    // What is kept alive stays so until the method returns.
    if ((!node.isEffectless() && node.op != Op::KeepAlive) || !std::ranges::all_of(node.inputs, isInvariant))
      return false;
    // An address of an element may lie outside its array where the access is not reached.
    if (node.op == Op::Address || node.op == Op::Parameter || (node.op == Op::CallPure && !always)) return false;
    // Tests of class in the arms of a branch stay, and together they may be what makes a later load safe.
    behindTest_ |= !always && (node.op == Op::InstanceOf || node.op == Op::ClassOf);
    if (natureOf(node.op) == Nature::Dependent && (!always || behindTest_ || node.has(Node::Unchecked))) return false;
    if (node.op == Op::Load && (node.alias == Alias::Any || loop_.mayChange(node.alias))) return false;
    if (node.op == Op::Load && node.alias == Alias::Thread && (!changesAtPolls(node) || loop_.has(isPoll)))
      return false;
    loop_.hoist(node);
    return true;
  }

  const Loop& loop_;
  bool behindTest_ = false;
};

}  // namespace

Loop::Loop(Graph& graph, Block& header)
    : graph(&graph),
      header(&header),
      preheader(header.predecessors.front()),
      entryState(nullptr),
      members_(graph.blockCount()) {
  members_[header.id] = true;
  std::vector<Block*> pending(header.predecessors.begin() + 1, header.predecessors.end());
  while (!pending.empty()) {
    const Block* block = pending.back();
    pending.pop_back();
    if (contains(block)) continue;
    members_[block->id] = true;
    pending.insert(pending.end(), block->predecessors.begin(), block->predecessors.end());
  }
  std::ranges::copy_if(graph.blocks, std::back_inserter(blocks), [&](const Block* block) { return contains(block); });
  for (const Block* block : blocks) {
    for (const Node* node : block->nodes) {
      changesAny_ |= node->changesAnyMemory();
      if (node->writes()) changed_.insert(node->alias);
    }
  }
  const auto entry = std::ranges::find(preheader->nodes, Op::LoopEntry, &Node::op);
  if (entry != preheader->nodes.end()) entryState = (*entry)->state;
}

std::vector<Loop> Loop::findAll(Graph& graph) {
  std::vector<Loop> loops;
  for (Block* block : std::views::reverse(graph.blocks)) {
    const auto& sources = block->predecessors;
    const auto isBackEdge = [&](const Block* source) { return block->dominates(source); };
    if (sources.size() > 1 && !isBackEdge(sources[0]) && std::all_of(sources.begin() + 1, sources.end(), isBackEdge)) {
      loops.push_back(Loop(graph, *block));
    }
  }
  return loops;
}

bool Loop::runsEveryIteration(const Block* block) const {
  return std::all_of(header->predecessors.begin() + 1, header->predecessors.end(),
                     [&](const Block* latch) { return block->dominates(latch); });
}

bool Loop::has(bool (*test)(const Node&)) const {
  return std::ranges::any_of(blocks, [&](const Block* block) {
    return std::ranges::any_of(block->nodes, [&](const Node* node) { return test(*node); });
  });
}

void Loop::hoist(Node& node) const {
  node.block = preheader;
  preheader->nodes.insert(preheader->nodes.end() - 1, &node);
}

Node* Loop::emit(Op op, Type type, std::vector<Node*> inputs) const {
  Node* node = graph->newNode({.op = op, .type = type, .inputs = std::move(inputs)});
  hoist(*node);
  return node;
}

void Loop::guard(Node* test, bool expected) const {
  Node* node = emit(Op::Guard, Type::Void, {test});
  node->flags = expected ? Node::Expected : 0;
  node->state = entryState;
}

void optimizeLoops(Graph& graph, const Optimizations& enabled) {
  for (Loop& loop : Loop::findAll(graph)) {
    if (!enabled.loopChecks) loop.entryState = nullptr;
    graph.hasTightLoops |= !loop.mayChange(Alias::Any) && std::ranges::any_of(loop.blocks, [](const Block* x) {
      return x->frequency >= busyFrequency;
    });
    Hoisting(loop).run();
    optimizeCountedLoop(loop);
    // It may have lost its poll.
    if (loop.has(changesAtPolls)) Hoisting(loop).run();
  }
  for (Block* block : graph.blocks)
    std::erase_if(block->nodes, [](const Node* node) { return node->op == Op::LoopEntry; });
}

}  // namespace thresher::shark
