// Calls of the C++ functions that stand for library methods: see vm/leaves/Leaves.h.
#include "shark/frontend/CallBuilder.h"

namespace thresher::shark {

std::optional<Node*> CallBuilder::callLeaf(const MethodFacts& callee, const Arguments& arguments) {
  const Leaf* leaf = findLeaf(*callee.file, *callee.info);
  if (leaf == nullptr || (!leaf->isFramed() && !maySpeculate())) return std::nullopt;
  requireFreshBody(callee);
  if (!isLive()) return nullptr;
  return leaf->isFramed() ? callFramedLeaf(*leaf, callee, arguments) : callPlainLeaf(*leaf, callee, arguments);
}

// If the leaf refuses its arguments, the interpreter makes the call.
Node* CallBuilder::callPlainLeaf(const Leaf& leaf, const MethodFacts& callee, const Arguments& arguments) {
  FrameState* before = captureState(Profile::SpeculationFailed);
  const Alias changes = leaf.writes == BasicType::Void ? Alias::Immutable : elementAlias(leaf.writes);
  Node* outcome = callFunction(Op::CallLeaf, oracle.function(leaf.name, leaf.function), arguments, Type::Long, changes);
  add({.op = Op::Guard,
       .type = Type::Proof,
       .inputs = {equal(outcome, graph.constant(Type::Long, Leaf::refused)).test},
       .state = before});
  return callee.signature->result == BasicType::Void ? nullptr : convert(outcome, BasicType::Int);
}

Node* CallBuilder::callFramedLeaf(const Leaf& leaf, const MethodFacts& callee, const Arguments& arguments) {
  Arguments operands{graph.known(oracle.function(leaf.name, reinterpret_cast<void*>(leaf.call)))};
  for (Node* argument : arguments) {
    operands.push_back(argument);
    if (argument->type == Type::Long) operands.push_back(undefined());
  }
  operands.resize(1 + Leaf::mostSlots, undefined());
  const BasicType type = callee.signature->result;
  const bool allocates = type == BasicType::Reference;
  Node* outcome = allocates ? callFallibleHelper(Helper::CallLeaf, operands, Type::Reference)
                            : callHelper(Helper::CallLeaf, operands, Type::Long);
  auto [refused, done] =
      branch(allocates ? isNull(outcome) : equal(outcome, graph.constant(Type::Long, Leaf::refused)), 0.001);

  PendingPaths results;
  path = std::move(done);
  if (type == BasicType::Void) outcome = nullptr;
  results.take(*this, {outcome == nullptr || allocates ? outcome : convert(outcome, BasicType::Int)});
  path = std::move(refused);
  Node* result = call(graph.known(callee.ref), callee, arguments);
  results.take(*this, {result});
  return results.paths.empty() ? nullptr : merge(std::move(results.paths), results.values)[0];
}

}  // namespace thresher::shark
