// The intrinsics that work through arrays, those of strings included.
#include <algorithm>
#include <array>

#include "shark/intrinsics/Intrinsics.h"
#include "vm/allocation/Allocation.h"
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

constexpr int64_t fewBytes = 16;

// For one to that many, as in a constant string: the first and the last piece, which may overlap.
void moveFewBytes(GuardedBuilder& b, Node* source, Node* sourceIndex, Node* target, Node* targetIndex, size_t count) {
  constexpr std::array pieces{BasicType::Long, BasicType::Int, BasicType::Char, BasicType::Byte};
  const BasicType piece = *std::ranges::find_if(pieces, [&](BasicType each) { return sizeOf(each) <= count; });
  const size_t rest = count - sizeOf(piece);
  const auto placeIn = [&](Node* array, Node* index, size_t offset) {
    Place place = b.unchecked(array, static_cast<int64_t>(b.graph.layout.arrayData + offset), index, piece);
    place.alias = elementAlias(BasicType::Byte);
    return place;
  };
  Node* first = b.load(placeIn(source, sourceIndex, 0));
  if (rest != 0) b.store(placeIn(target, targetIndex, rest), b.load(placeIn(source, sourceIndex, rest)));
  b.store(placeIn(target, targetIndex, 0), first);
}

void moveElements(GuardedBuilder& b, BasicType type, Node* source, Node* sourceIndex, Node* target, Node* targetIndex,
                  Node* count) {
  if (type == BasicType::Byte && count->isConstant() && count->bits > 0 && count->bits <= fewBytes)
    return moveFewBytes(b, source, sourceIndex, target, targetIndex, count->bits);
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

bool holdsReferences(GuardedBuilder& b, Node* array) {
  const Ref type = b.factOf(array).type;
  return type != Ref::None && b.oracle.classFacts(type).elementType == BasicType::Reference;
}

// The copy is of the original's own class, so no element needs a check. It is young, so none needs a barrier.
Replacement copyOfReferences(GuardedBuilder& b, Node* original, Node* from, Node* to) {
  if (!b.maySpeculate() || !b.expectsNoThrow()) return std::nullopt;
  b.path.resume = b.captureState(Profile::SpeculationFailed);
  const Ref objects = b.oracle.plainArray(BasicType::Reference);
  b.guard(!b.isNull(original));
  b.declare(original, objects);
  Node* length = b.lengthOf(original);
  Node* newLength = b.operation(Op::Subtract, to, from);
  b.guard(!b.below(length, from));
  b.guard(!b.less(b.operation(Op::Or, to, newLength), b.intConstant(0)));
  const TypeFact fact = b.factOf(original);
  Node* copy = b.addFallible({.op = Op::NewArray,
                              .type = Type::Reference,
                              .inputs = {b.classOf(original), newLength},
                              .fact = {fact.type, fact.exact, true},
                              .stored = BasicType::Reference,
                              .freeList = b.oracle.classFacts(objects).freeList},
                             Helper::NewArray);
  Node* count = b.operation(Op::Min, newLength, b.operation(Op::Subtract, length, from));
  moveElements(b, BasicType::Reference, original, from, copy, b.intConstant(0), count);
  b.add({.op = Op::Publish, .inputs = {copy}});
  return copy;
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
  if (type == Ref::None && b.maySpeculate() && (holdsReferences(b, source) || holdsReferences(b, target))) {
    FrameState* before = b.captureState(Profile::SpeculationFailed);
    const Ref function = b.oracle.function("copyReferences", reinterpret_cast<void*>(referenceCopier()));
    Node* outcome = b.callFunction(Op::CallLeaf, function, arguments, Type::Long, elementAlias(BasicType::Reference));
    b.add({.op = Op::Guard,
           .type = Type::Proof,
           .inputs = {b.equal(outcome, b.graph.constant(Type::Long, 0)).test},
           .state = before});
    return nullptr;
  }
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

Replacement copyOf(GuardedBuilder& b, const IntrinsicCall& call) {
  if (call.callee.info->descriptor->text() != "([Ljava/lang/Object;I)[Ljava/lang/Object;") return std::nullopt;
  return copyOfReferences(b, call.arguments[0], b.intConstant(0), call.arguments[1]);
}

Replacement copyOfRange(GuardedBuilder& b, const IntrinsicCall& call) {
  if (call.callee.info->descriptor->text() != "([Ljava/lang/Object;II)[Ljava/lang/Object;") return std::nullopt;
  return copyOfReferences(b, call.arguments[0], call.arguments[1], call.arguments[2]);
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
