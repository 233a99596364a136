// A loop's header polls before it tests whether to go on. After that test the poll is not made when the loop ends, and
// the header is only a test, which LLVM can then put at the loop's end. The poll keeps its state: the interpreter
// repeats the test.
#include <algorithm>

#include "shark/passes/Loop.h"

namespace thresher::shark {
namespace {

// What changes only at polls must be read after them.
bool mayPrecedePoll(const Node* node) {
  return (node->isEffectless() || node->isTest()) && !(node->reads() && node->alias == Alias::Thread);
}

}  // namespace

void sinkPoll(const Loop& loop) {
  std::vector<Node*>& nodes = loop.header->nodes;
  const auto poll = std::ranges::find(nodes, Op::Poll, &Node::op);
  if (poll == nodes.end() || (*poll)->state == nullptr || nodes.back()->op != Op::Branch ||
      !std::all_of(poll + 1, nodes.end() - 1, mayPrecedePoll))
    return;
  const std::vector<Block*>& ways = loop.header->successors;
  if (loop.contains(ways[0]) == loop.contains(ways[1])) return;
  Block& body = *ways[loop.contains(ways[0]) ? 0 : 1];
  (*poll)->block = &body;
  body.nodes.insert(std::ranges::find_if(body.nodes, [](const Node* x) { return x->op != Op::Assume; }), *poll);
  nodes.erase(poll);
}

}  // namespace thresher::shark
