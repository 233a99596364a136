// The intrinsics of Math and of the boxes.
#include <bit>

#include "shark/intrinsics/Intrinsics.h"

namespace thresher::shark::intrinsics {

Replacement arithmetic(GuardedBuilder& b, const IntrinsicCall& call) {
  const bool isWide = call.op == Op::MultiplyHigh || call.op == Op::MultiplyHighUnsigned;
  if (isWide && b.graph.layout.wordSize < sizeof(int64_t)) return std::nullopt;
  Node* value = b.add({.op = call.op, .type = call.arguments[0]->type, .inputs = call.arguments});
  // The bits of a long are counted in an int.
  return value->type == typeOf(call.callee.signature->result) ? value : b.convert(value, BasicType::Int);
}

// The library's own code raises the exception for a zero.
Replacement divideUnsigned(GuardedBuilder& b, const IntrinsicCall& call) {
  Node* divisor = call.arguments[1];
  if (!b.maySpeculate() || b.graph.layout.wordSize < sizeof(int64_t)) return std::nullopt;
  const Condition isZero{
      b.add({.op = Op::Equal, .type = Type::Bool, .inputs = {divisor, b.graph.constant(divisor->type, 0)}})};
  b.guard(!isZero, Profile::SpeculationFailed);
  return b.add({.op = call.op, .type = divisor->type, .inputs = {call.arguments[0], divisor, b.proofOf(!isZero)}});
}

Replacement callMathFunction(GuardedBuilder& b, const IntrinsicCall& call) {
  const Ref function = b.oracle.mathFunction(call.callee.ref);
  if (function == Ref::None) return std::nullopt;
  // The function gives the same.
  if (call.suffix == "pow" && call.arguments[1]->isConstant(std::bit_cast<int64_t>(2.0)))
    return b.operation(Op::Multiply, call.arguments[0], call.arguments[0]);
  return b.callFunction(Op::CallPure, function, {call.arguments.front(), call.arguments.back()}, Type::Double);
}

Replacement reinterpret(GuardedBuilder& b, const IntrinsicCall& call) {
  return b.reinterpret(call.arguments[0], typeOf(call.callee.signature->result));
}

// valueOf stays one node, so that unboxing folds and the box can be removed, whether or not the library caches it.
Replacement box(GuardedBuilder& b, const IntrinsicCall& call) {
  const BasicType type = call.callee.signature->parameters[0];
  if (type == BasicType::Reference || !b.strategy.optimizes || !b.strategy.enabled.boxElimination ||
      (b.catches() && !b.expectsNoThrow()))
    return std::nullopt;
  const Ref holder = call.callee.holder;
  const std::optional<BoxFacts> facts = b.oracle.boxFacts(holder);
  if (!facts) return std::nullopt;
  return b.addFallible({.op = Op::Box,
                        .type = Type::Reference,
                        .inputs = {b.graph.known(holder), b.narrow(call.arguments[0], type),
                                   b.constant({.object = facts->cache}, BasicType::Reference)},
                        .fact = {holder, true, true},
                        .offset = facts->offset,
                        .stored = type,
                        .alias = facts->alias,
                        .freeList = b.oracle.classFacts(holder).freeList,
                        .leastCached = facts->leastCached,
                        .cachedCount = b.oracle.lengthOf(facts->cache)},
                       Helper::New);
}

Replacement checkIndex(GuardedBuilder& b, const IntrinsicCall& call) {
  if (!b.maySpeculate()) return std::nullopt;
  Node* index = call.arguments[0];
  Node* length = call.arguments[1];
  Node* zero = b.graph.constant(length->type, 0);
  if (length->op == Op::Subtract) {
    // The room for a vector is negative in a short array, where a loop has no rounds: a guard would be hoisted and
    // fail.
    length = b.operation(Op::Max, length, zero);
  } else {
    b.guard(!b.less(length, zero), Profile::SpeculationFailed);
  }
  b.guard(b.below(index, length), Profile::SpeculationFailed);
  return index;
}

}  // namespace thresher::shark::intrinsics
