// Loop-invariant code motion. An access uses the proofs that make it safe, so it is invariant only once they have left
// the loop. A test is hoisted as a guard, which speculates that the loop would have reached it.
#include <algorithm>

#include "shark/passes/Folding.h"
#include "shark/passes/Loop.h"

namespace thresher::shark {
namespace {

bool isPoll(const Node& node) { return node.op == Op::Poll || node.op == Op::Count; }

class Hoisting {
 public:
  Hoisting(const Loop& loop, VmQueries& vm) : loop_(loop), vm_(vm) {}

  void run() {
    for (Block* block : loop_.blocks) {
      const bool always = loop_.runsEveryIteration(block);
      for (Node* node : block->nodes) consider(*node, always);
    }
    for (Block* block : loop_.blocks) std::erase_if(block->nodes, [&](const Node* x) { return x->block != block; });
  }

 private:
  void consider(Node& node, bool always) {
    if (node.isTest() || node.op == Op::Branch) {
      if (!loop_.isInvariant(node.inputs[0])) return;
      if (always && loop_.maySpeculate(node)) return hoistAsGuard(node, node.inputs[0], node.expected);
      passedTest_ = true;
    } else if (node.info().nature == Nature::Pure) {
      if (std::ranges::all_of(node.inputs, [&](const Node* x) { return loop_.isInvariant(x); })) loop_.hoist(node);
    } else if (node.info().nature == Nature::Costly && always && mayRunEarly(node) &&
               std::ranges::all_of(node.inputs, [&](const Node* x) { return canBeInvariant(*x); })) {
      hoistWithOperands(node);
    }
  }

  [[nodiscard]] bool mayRunEarly(const Node& node) const {
    // The test may be of whether the processor has the snippet's instructions.
    if (node.op == Op::PureSnippet) return !passedTest_;
    if (!node.isEffectless()) return false;
    if (!node.reads()) return true;
    if (node.op == Op::IsStale) return !loop_.has([](const Node& x) { return x.mayStop(); });
    if (node.alias == Alias::Any || loop_.mayChange(node.alias)) return false;
    return node.alias != Alias::Thread || (changesAtPolls(node) && !loop_.has(isPoll));
  }

  // A Declared holds only where it stands, perhaps behind casts in the arms of a branch. So it is replaced by a real
  // type test before the loop, if that lets one of its users be hoisted.
  [[nodiscard]] bool canBeInvariant(const Node& value) const {
    if (loop_.isInvariant(&value)) return true;
    if (value.op == Op::Declared) return loop_.entryState != nullptr && loop_.isInvariant(value.inputs[0]);
    return value.op == Op::Refine && canBeInvariant(*value.inputs[0]) && canBeInvariant(*value.inputs[1]);
  }

  void hoistWithOperands(Node& node) {
    if (loop_.isInvariant(&node)) return;
    if (node.op == Op::Declared) return hoistAsGuard(node, testFor(node), true);
    for (Node* input : node.inputs) hoistWithOperands(*input);
    loop_.hoist(node);
  }

  Node* testFor(const Node& declared) {
    Graph& graph = *loop_.graph;
    Node* object = declared.inputs[0];
    Node* test = graph.newNode(
        declared.holder != Ref::None
            ? instanceTest(vm_, object, graph.known(declared.holder), true)
            : Node{.op = Op::IsArray, .type = Type::Bool, .inputs = {object}, .elements = declared.elements});
    loop_.hoist(*test);
    return test;
  }

  void hoistAsGuard(Node& proof, Node* test, bool expected) {
    proof.become({.op = Op::Guard, .inputs = {test}, .state = loop_.entryState, .expected = expected});
    loop_.hoist(proof);
  }

  const Loop& loop_;
  VmQueries& vm_;
  bool passedTest_ = false;  // an invariant one that stays in the loop
};

}  // namespace

bool changesAtPolls(const Node& node) { return node.op == Op::LoadField && node.alias == Alias::Thread; }

void hoistInvariants(const Loop& loop, VmQueries& vm) { Hoisting(loop, vm).run(); }

}  // namespace thresher::shark
