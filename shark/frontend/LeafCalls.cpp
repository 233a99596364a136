// Calls of the C++ functions that stand for library methods: see vm/leaves/Leaves.h.
#include "shark/frontend/CallBuilder.h"

namespace thresher::shark {

std::optional<Node*> CallBuilder::callLeaf(const MethodFacts& callee, const Arguments& arguments) {
  const Leaf* leaf = findLeaf(*callee.file, *callee.info);
  if (leaf == nullptr || (!leaf->isFramed() && !maySpeculate())) return std::nullopt;
  requireFreshBody(callee);
  if (!isLive()) return nullptr;
  if (strategy.optimizes && strategy.enabled.intrinsics && callee.name() == "equals" &&
      callee.className == "java/lang/StringLatin1")
    return compareStrings(*leaf, callee, arguments);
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

// Most strings differ in length, or fit in two words. Arrays start on a word, and are filled up with zeros to the next.
Node* CallBuilder::compareStrings(const Leaf& leaf, const MethodFacts& callee, const Arguments& arguments) {
  constexpr double likely = 0.8;
  const auto wordSize = static_cast<int32_t>(graph.layout.wordSize);
  for (Node* array : arguments) {
    guard(!isNull(array), Profile::SpeculationFailed);
    declare(array, Ref::None, elementsOf(BasicType::Byte));
  }
  if (!isLive()) return nullptr;
  Node* length = lengthOf(arguments[0]);
  Node* otherLength = lengthOf(arguments[1]);
  PendingPaths results;
  auto [isAlike, differs] = branch(equal(length, otherLength), 0.5);
  path = std::move(differs);
  results.take(*this, {intConstant(0)});

  path = std::move(isAlike);
  Node* last = operation(Op::Subtract, otherLength->isConstant() ? otherLength : length, intConstant(1));
  auto [isShort, isLong] = branch(below(last, intConstant(2 * wordSize)), likely);
  path = std::move(isShort);
  if (isLive()) {
    const auto differenceAt = [&](Node* index) {
      const auto wordOf = [&](Node* array) {
        Place place = unchecked(array, graph.layout.arrayData, index, wordSize == 8 ? BasicType::Long : BasicType::Int);
        place.alias = elementAlias(BasicType::Byte);
        return load(place);
      };
      Node* word = wordOf(arguments[0]);
      return operation(Op::Xor, word, wordOf(arguments[1]));
    };
    Node* bits = differenceAt(intConstant(0));
    Node* lastWord = operation(Op::And, last, intConstant(wordSize));
    if (!lastWord->isConstant(0)) bits = operation(Op::Or, bits, differenceAt(lastWord));
    results.take(*this, {asInt(equal(bits, graph.constant(bits->type, 0)))});
  }
  path = std::move(isLong);
  if (isLive()) results.take(*this, {callPlainLeaf(leaf, callee, arguments)});
  return merge(std::move(results.paths), results.values)[0];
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
