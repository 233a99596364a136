// Library methods that work through arrays, strings' and big integers' included.
#include <algorithm>

#include "shark/frontend/Parser.h"
#include "shark/leaves/Leaves.h"
#include "vm/support/WholeMoves.h"

namespace thresher::shark {

Parser::Intrinsic Parser::leafIntrinsic(const MethodFacts& callee, Arguments arguments) {
  const Leaf* leaf = findLeaf(*callee.file, *callee.info);
  if (leaf == nullptr || !mayGuess()) return std::nullopt;
  FrameState* before = captureState(Profile::GuessFailed);
  if (callee.name() == "implMultiplyToLen") {
    if (catches() && !expectsNoThrow()) return std::nullopt;
    arguments.back() = roomForProduct(arguments);
  }
  const Alias changes = leaf->writes == BasicType::Void ? Alias::Immutable : elementAlias(leaf->writes);
  Node* outcome =
      callFunction(Op::CallLeaf, oracle.function(leaf->name, leaf->function), arguments, Type::Long, changes);
  add({.op = Op::Guard,
       .type = Type::Proof,
       .inputs = {equal(outcome, graph.constant(Type::Long, Leaf::refused)).test},
       .state = before});
  if (callee.signature->result == BasicType::Void) return nullptr;
  if (callee.signature->result != BasicType::Reference) return convert(outcome, BasicType::Int);
  return arguments[leaf->resultArgument];
}

// BigInteger's multiplication makes the product's array if the one that it is given will not do.
Node* Parser::roomForProduct(const Arguments& arguments) {
  Node* given = arguments.back();
  Node* length = operation(Op::Add, arguments[1], arguments[3]);
  guard(!less(length, intConstant(0)), Profile::GuessFailed);
  declare(given, Ref::None, elementsOf(BasicType::Int));
  Arrivals unfit;
  Arrivals results;
  auto [absent, present] = branch(isNull(given), -1);
  path = std::move(absent);
  unfit.take(*this, {});
  path = std::move(present);
  auto [tooShort, fits] = branch(less(lengthOf(given), length), -1);
  path = std::move(tooShort);
  unfit.take(*this, {});
  path = std::move(fits);
  results.take(*this, {given});
  if (!unfit.paths.empty()) {
    merge(std::move(unfit.paths), unfit.values);
    Node* made = newArray(graph.known(oracle.primitiveArray(BasicType::Int)), length);
    results.take(*this, {made});
  }
  return results.paths.empty() ? given : merge(std::move(results.paths), results.values)[0];
}

// The library calls these with arguments that it has checked.
Parser::Intrinsic Parser::accessUtf16(const MethodFacts& callee, const Arguments& arguments) {
  const std::string_view name = callee.name();
  if (name != "getChar" && name != "putChar") return std::nullopt;
  Place place = unchecked(arguments[0], graph.layout.arrayData, arguments[1], BasicType::Char);
  place.alias = elementAlias(BasicType::Byte);
  place.scale = sizeOf(BasicType::Char);
  if (name == "getChar") return load(place);
  store(place, arguments[2]);
  return nullptr;
}

void Parser::moveElements(BasicType type, Node* source, Node* sourceIndex, Node* target, Node* targetIndex,
                          Node* count) {
  Node* bytes = operation(Op::Multiply, convert(count, BasicType::Long),
                          graph.constant(Type::Long, static_cast<int64_t>(sizeOf(type))));
  const auto addressOf = [&](Node* array, Node* index) {
    return add({.op = Op::ElementAddress,
                .type = Type::Address,
                .inputs = {array, index},
                .elements = elementsOf(type),
                .stored = type});
  };
  Node* from = addressOf(source, sourceIndex);
  Node* to = addressOf(target, targetIndex);
  const Ref function = oracle.function("moveElements", reinterpret_cast<void*>(moverFor(sizeOf(type))));
  callFunction(Op::CallLeaf, function, {to, from, bytes}, Type::Void, elementAlias(type));
}

Node* Parser::copyArray(const Arguments& arguments) {
  Node* source = arguments[0];
  Node* target = arguments[2];
  Node* count = arguments[4];
  const auto primitiveArray = [&](Node* array) {
    const Ref type = factOf(array).type;
    return type != Ref::None && oracle.classFacts(type).elementType < BasicType::Reference ? type : Ref::None;
  };
  const Ref type = primitiveArray(source) != Ref::None ? primitiveArray(source) : primitiveArray(target);
  if (type == Ref::None || !mayGuess()) {
    callFallibleHelper(Helper::CopyArray, arguments);
    return nullptr;
  }
  if (isLive()) path.resume = captureState(Profile::GuessFailed);
  for (Node* array : {source, target}) guard(isInstance(array, graph.known(type), false));
  guard(!less(operation(Op::Or, operation(Op::Or, arguments[1], arguments[3]), count), intConstant(0)));
  guard(!below(lengthOf(source), operation(Op::Add, arguments[1], count)));
  guard(!below(lengthOf(target), operation(Op::Add, arguments[3], count)));
  moveElements(oracle.classFacts(type).elementType, source, arguments[1], target, arguments[3], count);
  return nullptr;
}

Parser::Intrinsic Parser::cloneArray(Node* original) {
  const TypeFact fact = factOf(original);
  if (fact.type == Ref::None || !oracle.classFacts(fact.type).isArray) return std::nullopt;
  const ClassFacts facts = oracle.classFacts(fact.type);
  Node* length = lengthOf(original);
  Node* copy = addFallible({.op = Op::NewArray,
                            .type = Type::Reference,
                            .inputs = {classOf(original), length},
                            .fact = {fact.type, fact.exact, true},
                            .stored = facts.elementType,
                            .freeList = facts.freeList},
                           Helper::NewArray);
  moveElements(facts.elementType, original, intConstant(0), copy, intConstant(0), length);
  add({.op = Op::Publish, .inputs = {copy}});
  return copy;
}

}  // namespace thresher::shark
