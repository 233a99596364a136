// A poll in each round would slow a tight loop, and keep LLVM from vectorising it. So the loop runs in strips, and
// polls between them:
//
//   for (i = first; i < limit; i++) body      becomes      for (i = first;; poll) {
//                                                            for (end = min(limit, i + 8192); i < end; i++) body
//                                                            if (!(i < limit)) break;
//                                                          }
//
// The next strip repeats what comes before the loop's test, so that must have no side effect.
//
// Most loops are short, and strips would double their code. If the profile says so, a guard before the loop stands in
// for all its polls.
#include <algorithm>
#include <cstdlib>

#include "shark/passes/Loop.h"

namespace thresher::shark {
namespace {

constexpr int64_t largestStride = int64_t{1} << 17;  // with a larger one a strip has fewer rounds
constexpr double shortMeanRounds = 64;
constexpr int64_t stripsInShortLoop = 4;

bool isSlow(const Node& node) {
  if (node.info().exit == Exit::Fallible || node.changesAnyMemory() || node.op == Op::Count) return true;
  return node.info().group == Group::Call && node.op != Op::CallPure;
}

bool isRepeatable(const Node* node) {
  return node->isEffectless() || node->isTest() || node->info().nature == Nature::Terminator || node->op == Op::Poll ||
         node->op == Op::KeepAlive;
}

bool fitsOneStrip(const Counting& counting, int64_t rounds) {
  const Node& first = *counting.counter->inputs[0];
  return first.type == Type::Int && first.isConstant() && counting.limit->isConstant() &&
         std::abs(counting.limit->bits - first.bits - counting.bias) <= rounds;
}

bool seemsShort(const Loop& loop, const Counting& counting) {
  return loop.shortEntryState != nullptr && counting.stride->isConstant() &&
         counting.body->frequency <= shortMeanRounds * loop.preheader->frequency;
}

// The guards before the loop leave a long far from its ends.
void guardFewRounds(const Loop& loop, const Counting& counting) {
  Graph& graph = *loop.graph;
  const auto widen = [&](Node* value) {
    if (value->type == Type::Long) return value;
    if (value->isConstant()) return graph.constant(Type::Long, value->bits);
    return loop.emit({.op = Op::Convert, .type = Type::Long, .inputs = {value}, .converted = BasicType::Long});
  };
  Node* first = widen(counting.counter->inputs[0]);
  Node* limit = widen(counting.limit);
  if (!counting.up) std::swap(first, limit);
  Node* distance = loop.emit({.op = Op::Subtract, .type = Type::Long, .inputs = {limit, first}});
  const int64_t stride = std::abs(counting.stride->bits);
  const int64_t most =
      (stripsInShortLoop * graph.roundsInStrip * stride) + (counting.up ? counting.bias : -counting.bias);
  Node* isShort =
      loop.emit({.op = Op::Less, .type = Type::Bool, .inputs = {distance, graph.constant(Type::Long, most)}});
  loop.emit(
      {.op = Op::Guard, .type = Type::Proof, .inputs = {isShort}, .state = loop.shortEntryState, .expected = true});
}

class StripMining {
 public:
  StripMining(const Loop& loop, const Counting& counting)
      : loop_(loop), graph_(*loop.graph), counting_(counting), test_(*counting.body->predecessors[0]) {}

  void run(VmQueries& vm, bool isShort) {
    Node* poll = *std::ranges::find(loop_.header->nodes, Op::Poll, &Node::op);
    std::erase(loop_.header->nodes, poll);
    // These loads were hoisted, so the loop must deoptimise at its poll if a memory segment's scope has been closed.
    if ((isShort || poll->state != nullptr) && loop_.has(changesAtPolls)) {
      poll->watchesScopes = true;
      hoistInvariants(loop_, vm);
    }
    if (isShort) return moveKeepAlives(*loop_.preheader);

    Block& outer = addOuterHeader();
    moveKeepAlives(outer);
    Block& latch = addLatch(*poll, outer);
    splitTest(stripLimit(outer), latch);
  }

 private:
  Node* append(Block& block, Node node) {
    node.block = &block;
    return block.nodes.emplace_back(graph_.newNode(std::move(node)));
  }

  Node* insertLast(Block& block, Node node) {
    node.block = &block;
    return *block.nodes.insert(block.nodes.end() - 1, graph_.newNode(std::move(node)));
  }

  Block& newBlock(double frequency) {
    Block& block = *graph_.blocks.emplace_back(graph_.newBlock());
    block.frequency = frequency;
    return block;
  }

  // No collection can come within a strip.
  void moveKeepAlives(Block& before) {
    for (Block* block : loop_.blocks) {
      std::erase_if(block->nodes, [&](const Node* node) {
        if (node->op != Op::KeepAlive || !loop_.isInvariant(node->inputs[0])) return false;
        insertLast(before, {.op = Op::KeepAlive, .inputs = node->inputs});
        return true;
      });
    }
  }

  Block& addOuterHeader() {
    Block& outer = newBlock(loop_.preheader->frequency);
    outer.isLoopHeader = true;
    outer.predecessors = {loop_.preheader};
    outer.successors = {loop_.header};
    loop_.preheader->successors[0] = loop_.header->predecessors[0] = &outer;
    for (Node* phi : loop_.header->phis) {
      phi->inputs[0] = outer.phis.emplace_back(graph_.newNode(
          {.op = Op::Phi, .type = phi->type, .inputs = {phi->inputs[0], phi}, .fact = phi->fact, .block = &outer}));
    }
    append(outer, {.op = Op::Jump});
    return outer;
  }

  Block& addLatch(Node& poll, Block& outer) {
    Block& latch = newBlock(test_.frequency / static_cast<double>(graph_.roundsInStrip));
    poll.block = &latch;
    latch.nodes.push_back(&poll);
    append(latch, {.op = Op::Jump});
    latch.successors = {&outer};
    outer.predecessors.push_back(&latch);
    return latch;
  }

  // The guards before the loop leave a long far from its ends, and let the bias be added.
  Node* stripLimit(Block& outer) {
    const Type type = counting_.counter->type;
    const auto number = [&](int64_t value) { return graph_.constant(type, value); };
    const auto compute = [&](Op op, Node* a, Node* b) {
      return insertLast(outer, {.op = op, .type = type, .inputs = {a, b}});
    };
    Node* stride = counting_.stride;
    Node* span =
        stride->isConstant()
            ? number(std::min(std::abs(stride->bits), largestStride) * graph_.roundsInStrip)
            : compute(Op::Multiply, compute(Op::Min, compute(Op::Max, stride, number(1)), number(largestStride)),
                      number(graph_.roundsInStrip));
    const Op nearer = counting_.up ? Op::Min : Op::Max;
    Node* first = compute(Op::Add, counting_.counter->inputs[0], number(counting_.bias));
    if (type == Type::Int) {
      first = compute(
          nearer, first,
          counting_.up ? compute(Op::Subtract, number(INT32_MAX), span) : compute(Op::Add, number(INT32_MIN), span));
    }
    return compute(nearer, counting_.limit, compute(counting_.up ? Op::Add : Op::Subtract, first, span));
  }

  // The strip's test takes the place of the loop's, which it implies. That one is made again at the strip's end.
  void splitTest(Node* limit, Block& latch) {
    Node& branch = *test_.nodes.back();
    Node* whole = branch.inputs[0];
    const size_t stays = test_.successors[0] == counting_.body ? 0 : 1;
    std::vector<Node*> operands = whole->inputs;
    std::ranges::replace(operands, counting_.limit, limit);
    branch.inputs[0] = insertLast(test_, {.op = Op::Less, .type = Type::Bool, .inputs = operands});

    Block& body = *counting_.body;
    Node* inStrip = graph_.newNode(
        {.op = Op::Assume, .type = Type::Proof, .inputs = {branch.inputs[0]}, .expected = stays == 0, .block = &body});
    for (Node* node : body.nodes) {
      if (node->op == Op::Assume)
        node->become({.op = Op::Predicated, .inputs = {whole, inStrip}, .expected = node->expected});
    }
    body.nodes.insert(body.nodes.begin(), inStrip);

    Block& end = newBlock(loop_.preheader->frequency);
    Block& after = *std::exchange(test_.successors[1 - stays], &end);
    append(end, {.op = Op::Branch, .inputs = {whole}});
    end.predecessors = {&test_};
    end.successors = {&after, &after};
    end.successors[stays] = &latch;
    end.weights = {1, 1};
    end.weights[stays] = 0.01;
    after.predecessors = latch.predecessors = {&end};
  }

  const Loop& loop_;
  Graph& graph_;
  const Counting& counting_;
  Block& test_;
};

}  // namespace

void mineStrips(const Loop& loop, const Counting& counting, VmQueries& vm) {
  const auto canRepeat = [&](const Block* block) {
    return counting.body->dominates(block) || std::ranges::all_of(block->nodes, isRepeatable);
  };
  const bool hasPoll = std::ranges::find(loop.header->nodes, Op::Poll, &Node::op) != loop.header->nodes.end();
  if (!hasPoll || loop.has(isSlow)) return;
  bool isShort = fitsOneStrip(counting, loop.graph->roundsInStrip);
  if (!isShort && seemsShort(loop, counting)) {
    guardFewRounds(loop, counting);
    isShort = true;
  }
  if (isShort || std::ranges::all_of(loop.blocks, canRepeat)) StripMining(loop, counting).run(vm, isShort);
}

}  // namespace thresher::shark
