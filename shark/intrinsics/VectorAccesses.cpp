// The Vector API's loads, stores, gathers and scatters. The first two scalars of each are a base and an offset, as for
// Unsafe, and the last of a load or a store is what the program named: an array, a buffer or a segment.
#include "shark/intrinsics/VectorCall.h"

namespace thresher::shark {
namespace {

// An array is a parameter of the library's method, which says what it holds even where the graph does not.
Alias aliasOfAccess(VectorCall& call) {
  Node* base = call.scalars[0];
  const std::string_view descriptor = call.b.current->method.info->descriptor->text();
  const size_t array = descriptor.find('[');
  if (base != call.scalars.back() || array == std::string_view::npos) return intrinsics::aliasBehind(call.b, base);
  return elementAlias(basicTypeOf(descriptor[array + 1]));
}

// Gives a vector, or null.
Node* addAccess(VectorCall& call, Op op, std::vector<Node*> inputs, Alias alias) {
  const bool writes = infoOf(op).effect == Effect::Writes;
  if (call.mask != nullptr) inputs.push_back(call.mask);
  if (writes) call.b.forget(alias);
  Node* access =
      call.b.add({.op = op, .type = writes ? Type::Void : call.type(), .inputs = std::move(inputs), .alias = alias});
  return writes ? nullptr : access;
}

Node* offsetOfElement(VectorCall& call, Node* index, BasicType element) {
  GuardedBuilder& b = call.b;
  Node* scaled = b.operation(Op::Multiply, b.convert(index, BasicType::Long), call.longConstant(sizeOf(element)));
  return b.operation(Op::Add, scaled, call.longConstant(b.graph.layout.arrayData));
}

Node* guardedLengthOf(GuardedBuilder& b, Node* array) {
  b.guard(!b.isNull(array), Profile::SpeculationFailed);
  b.declare(array, Ref::None, Elements::Any);
  return b.lengthOf(array);
}

// For bytes and shorts the library passes the map, which it has checked, but which another thread may have changed
// since.
Node* indexesFromMap(VectorCall& call) {
  GuardedBuilder& b = call.b;
  if (!b.maySpeculate()) return nullptr;
  Node* array = call.scalars[0];
  Node* map = call.scalars[3];
  const Type type = withLanes(call.type(), BasicType::Int);

  Node* read = b.add({.op = Op::LoadVector,
                      .type = type,
                      .inputs = {map, offsetOfElement(call, call.scalars[4], BasicType::Int)},
                      .alias = elementAlias(BasicType::Int)});
  Node* indexes = call.lanewise(LaneOp::Add, {read, call.broadcast(type, call.scalars[2])});

  Node* outside = call.compare(LaneOp::BelowOrEqual, call.broadcast(type, guardedLengthOf(b, array)), indexes);
  b.guard(b.equal(call.bitsOf(outside), call.longConstant(0)), Profile::SpeculationFailed);
  return indexes;
}

// Null if there are too few. The largest species of longs has more indexes than lanes.
Node* indexesOf(VectorCall& call) {
  if (call.vectors.empty()) return indexesFromMap(call);
  Node* given = call.vectors[0];
  return laneCount(given->type) < call.lanes() ? nullptr : call.resize(given, call.lanes());
}

}  // namespace

// With a mask, a scalar after the offset says whether the other lanes are in range too. Few processors can leave them
// out.
Replacement loadVector(VectorCall& call) {
  Node* applied = call.mask != nullptr && call.scalars[2]->isConstant(1) ? std::exchange(call.mask, nullptr) : nullptr;
  Node* vector = addAccess(call, Op::LoadVector, {call.scalars[0], call.scalars[1]}, aliasOfAccess(call));
  return call.box(applied == nullptr ? vector : call.blend(applied, vector, call.broadcast(call.type(), 0)));
}

Replacement storeVector(VectorCall& call) {
  return addAccess(call, Op::StoreVector, {call.scalars[0], call.scalars[1], call.vectors[0]}, aliasOfAccess(call));
}

// JDK 17's intoArray with a mask, which does not come to VectorSupport. Its scalars are the array and an index.
Replacement storeMaskedInArray(VectorCall& call) {
  GuardedBuilder& b = call.b;
  if (call.release() != 17 || call.second.species != call.first.species || !b.maySpeculate()) return std::nullopt;
  call.mask = call.vectors[1];
  Node* index = call.scalars[1];
  Node* room = b.operation(Op::Subtract, guardedLengthOf(b, call.scalars[0]), index);
  b.guard(!b.less(index, b.intConstant(0)), Profile::SpeculationFailed);
  Node* unused = call.make(Op::LeadingZeros, Type::Long, {call.bitsOf(call.mask)});
  Node* needed = b.operation(Op::Subtract, b.intConstant(64), b.convert(unused, BasicType::Int));
  b.guard(!b.less(b.operation(Op::Max, room, b.intConstant(0)), needed), Profile::SpeculationFailed);
  const BasicType lane = laneType(call.type());
  return addAccess(call, Op::StoreVector, {call.scalars[0], offsetOfElement(call, index, lane), call.vectors[0]},
                   elementAlias(lane));
}

Replacement gatherVector(VectorCall& call) {
  Node* indexes = indexesOf(call);
  if (indexes == nullptr) return std::nullopt;
  return call.box(addAccess(call, Op::Gather, {call.scalars[0], indexes}, elementAlias(laneType(call.type()))));
}

Replacement scatterVector(VectorCall& call) {
  Node* indexes = indexesOf(call);
  if (indexes == nullptr) return std::nullopt;
  return addAccess(call, Op::Scatter, {call.scalars[0], indexes, call.vectors[1]}, elementAlias(laneType(call.type())));
}

}  // namespace thresher::shark
