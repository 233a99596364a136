// The intrinsics that work through arrays, those of strings included.
#include "shark/intrinsics/Intrinsics.h"
#include "vm/support/WholeMoves.h"

namespace thresher::shark::intrinsics {
namespace {

// The library has checked the array and the index.
Place utf16Char(GuardedBuilder& b, const Arguments& arguments) {
  Place place = b.unchecked(arguments[0], b.graph.layout.arrayData, arguments[1], BasicType::Char);
  place.alias = elementAlias(BasicType::Byte);
  place.scale = sizeOf(BasicType::Char);
  return place;
}

void moveElements(GuardedBuilder& b, BasicType type, Node* source, Node* sourceIndex, Node* target, Node* targetIndex,
                  Node* count) {
  Node* bytes = b.operation(Op::Multiply, b.convert(count, BasicType::Long),
                            b.graph.constant(Type::Long, static_cast<int64_t>(sizeInHeap(type))));
  const auto addressOf = [&](Node* array, Node* index) {
    return b.add({.op = Op::ElementAddress,
                  .type = Type::Address,
                  .inputs = {array, index},
                  .elements = elementsOf(type),
                  .stored = type});
  };
  Node* from = addressOf(source, sourceIndex);
  Node* to = addressOf(target, targetIndex);
  const Ref function = b.oracle.function("moveElements", reinterpret_cast<void*>(moverFor(sizeInHeap(type))));
  b.callFunction(Op::CallLeaf, function, {to, from, bytes}, Type::Void, elementAlias(type));
}

}  // namespace

Replacement getUtf16Char(GuardedBuilder& b, const IntrinsicCall& call) { return b.load(utf16Char(b, call.arguments)); }

Replacement putUtf16Char(GuardedBuilder& b, const IntrinsicCall& call) {
  b.store(utf16Char(b, call.arguments), call.arguments[2]);
  return nullptr;
}

Replacement copyArray(GuardedBuilder& b, const IntrinsicCall& call) {
  const Arguments& arguments = call.arguments;
  Node* source = arguments[0];
  Node* target = arguments[2];
  Node* count = arguments[4];
  const auto primitiveArray = [&](Node* array) {
    const Ref type = b.factOf(array).type;
    return type != Ref::None && b.oracle.classFacts(type).elementType < BasicType::Reference ? type : Ref::None;
  };
  const Ref type = primitiveArray(source) != Ref::None ? primitiveArray(source) : primitiveArray(target);
  if (type == Ref::None || !b.maySpeculate()) {
    b.callFallibleHelper(Helper::CopyArray, arguments);
    return nullptr;
  }
  if (b.isLive()) b.path.resume = b.captureState(Profile::SpeculationFailed);
  for (Node* array : {source, target}) b.guard(b.isInstance(array, b.graph.known(type), false));
  b.guard(!b.less(b.operation(Op::Or, b.operation(Op::Or, arguments[1], arguments[3]), count), b.intConstant(0)));
  b.guard(!b.below(b.lengthOf(source), b.operation(Op::Add, arguments[1], count)));
  b.guard(!b.below(b.lengthOf(target), b.operation(Op::Add, arguments[3], count)));
  moveElements(b, b.oracle.classFacts(type).elementType, source, arguments[1], target, arguments[3], count);
  return nullptr;
}

Replacement cloneArray(GuardedBuilder& b, Node* original) {
  const TypeFact fact = b.factOf(original);
  if (fact.type == Ref::None || !b.oracle.classFacts(fact.type).isArray) return std::nullopt;
  const ClassFacts facts = b.oracle.classFacts(fact.type);
  Node* length = b.lengthOf(original);
  Node* copy = b.addFallible({.op = Op::NewArray,
                              .type = Type::Reference,
                              .inputs = {b.classOf(original), length},
                              .fact = {fact.type, fact.exact, true},
                              .stored = facts.elementType,
                              .freeList = facts.freeList},
                             Helper::NewArray);
  // The copy is young, so its references need no barrier.
  moveElements(b, facts.elementType, original, b.intConstant(0), copy, b.intConstant(0), length);
  b.add({.op = Op::Publish, .inputs = {copy}});
  return copy;
}

}  // namespace thresher::shark::intrinsics
