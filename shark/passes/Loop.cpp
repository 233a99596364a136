#include "shark/passes/Loop.h"

#include <algorithm>
#include <ranges>

#include "shark/ir/Assertion.h"
#include "shark/passes/Passes.h"

namespace thresher::shark {
namespace {

constexpr double busyFrequency = 3;

bool isInnermost(const Loop& loop) {
  return std::ranges::none_of(loop.blocks, [&](const Block* x) { return x->isLoopHeader && x != loop.header; });
}

bool isTight(const Loop& loop) {
  return !loop.mayChange(Alias::Any) &&
         std::ranges::any_of(loop.blocks, [](const Block* x) { return x->frequency >= busyFrequency; });
}

FrameState* stateOf(const Block& preheader, Op entry) {
  const auto found = std::ranges::find(preheader.nodes, entry, &Node::op);
  return found != preheader.nodes.end() ? (*found)->state : nullptr;
}

}  // namespace

Loop::Loop(Graph& graph, Block& header)
    : graph(&graph),
      header(&header),
      preheader(header.predecessors.front()),
      entryState(stateOf(*preheader, Op::LoopEntry)),
      shortEntryState(stateOf(*preheader, Op::ShortLoopEntry)),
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
  SHARK_ASSERT(std::ranges::all_of(node.inputs, [&](const Node* input) { return isInvariant(input); }));
  node.block = preheader;
  preheader->nodes.insert(preheader->nodes.end() - 1, &node);
}

Node* Loop::emit(Node node) const {
  Node* made = graph->newNode(std::move(node));
  hoist(*made);
  return made;
}

bool Loop::maySpeculate(const Node& test) const {
  return entryState != nullptr && (test.op == Op::Guard || test.hoistable);
}

Node* Loop::guard(Node* test) const {
  return emit({.op = Op::Guard, .type = Type::Proof, .inputs = {test}, .state = entryState, .expected = true});
}

bool unswitchLoop(Graph& graph, VmQueries& vm, const Optimizations& enabled) {
  if (!enabled.unswitching) return false;
  for (Loop& loop : Loop::findAll(graph)) {
    if (!enabled.loopChecks) loop.entryState = nullptr;
    if (isInnermost(loop) && isTight(loop) && unswitch(loop, vm)) return true;
  }
  return false;
}

void optimizeLoops(Graph& graph, VmQueries& vm, const Optimizations& enabled) {
  const auto optimize = [&](Loop& loop) {
    if (!enabled.loopChecks) loop.entryState = loop.shortEntryState = nullptr;
    if (isTight(loop)) {
      graph.hasTightLoops = true;
      for (Block* block : loop.blocks) block->isInTightLoop = true;
    }
    hoistInvariants(loop, vm);
    return optimizeCountedLoop(loop);
  };
  // Strip mining adds blocks, so the outer loops are found again.
  std::set<const Block*> outerHeaders;
  for (Loop& loop : Loop::findAll(graph)) {
    if (!isInnermost(loop)) {
      outerHeaders.insert(loop.header);
    } else if (const std::optional<Counting> counting = optimize(loop)) {
      mineStrips(loop, *counting, vm);
    }
  }
  graph.orderBlocks();
  for (Loop& loop : outerHeaders.empty() ? std::vector<Loop>() : Loop::findAll(graph)) {
    if (outerHeaders.contains(loop.header)) optimize(loop);
  }
  if (enabled.pollSinking) std::ranges::for_each(Loop::findAll(graph), sinkPoll);
  for (Block* block : graph.blocks)
    std::erase_if(block->nodes,
                  [](const Node* node) { return node->op == Op::LoopEntry || node->op == Op::ShortLoopEntry; });
}

}  // namespace thresher::shark
