// Conversions between floats and IEEE 754's binary16, with no branch, so that loops of them vectorise. The processors'
// own instructions would change a NaN's bits, which the library's code in the interpreter keeps.
#include <bit>

#include "shark/intrinsics/Intrinsics.h"

namespace thresher::shark::intrinsics {
namespace {

constexpr int32_t halfSign = 0x8000;
constexpr int32_t halfInfinity = 0x7c00;
constexpr int32_t halfLeastNormal = 0x400;
constexpr float leastNormalHalf = 0x1p-14F;
constexpr int32_t floatInfinity = 0x7f800000;
constexpr int32_t extraBits = 13;                     // of a float's significand
constexpr int32_t biasDifference = (127 - 15) << 23;  // in the place of a float's exponent

// An int of the graph.
struct Bits {
  Bits operator&(int32_t mask) const { return with(Op::And, builder.intConstant(mask)); }
  Bits operator|(int32_t bits) const { return with(Op::Or, builder.intConstant(bits)); }
  Bits operator|(Bits other) const { return with(Op::Or, other.node); }
  Bits operator+(int32_t amount) const { return with(Op::Add, builder.intConstant(amount)); }
  Bits operator+(Bits other) const { return with(Op::Add, other.node); }
  Bits operator<<(int32_t count) const { return with(Op::ShiftLeft, builder.intConstant(count)); }
  Bits operator>>(int32_t count) const { return with(Op::ShiftUnsigned, builder.intConstant(count)); }
  Bits with(Op op, Node* other) const { return {builder, builder.operation(op, node, other)}; }

  [[nodiscard]] Bits plusAsFloat(float amount) const {
    Node* sum = builder.operation(Op::Add, builder.reinterpret(node, Type::Float),
                                  builder.graph.constant(Type::Float, std::bit_cast<uint32_t>(amount)));
    return {builder, builder.reinterpret(sum, Type::Int)};
  }

  [[nodiscard]] Bits ifLess(int32_t limit, Bits then, Bits otherwise) const {
    Node* isLess = builder.add({.op = Op::Less, .type = Type::Bool, .inputs = {node, builder.intConstant(limit)}});
    return {builder, builder.add({.op = Op::Select, .type = Type::Int, .inputs = {isLess, then.node, otherwise.node}})};
  }

  Builder& builder;
  Node* node;
};

}  // namespace

Replacement widenFloat16(GuardedBuilder& b, const IntrinsicCall& call) {
  const Bits half{b, call.arguments[0]};
  const Bits size = half & (halfSign - 1);
  const Bits shifted = size << extraBits;
  // It is given a leading 1, which is then taken away.
  const Bits subnormal = ((shifted & 0x7fffff) | std::bit_cast<int32_t>(leastNormalHalf)).plusAsFloat(-leastNormalHalf);
  const Bits finite = size.ifLess(halfLeastNormal, subnormal, shifted + biasDifference);
  const Bits magnitude = size.ifLess(halfInfinity, finite, shifted | floatInfinity);
  return b.reinterpret((((half & halfSign) << 16) | magnitude).node, Type::Float);
}

Replacement narrowToFloat16(GuardedBuilder& b, const IntrinsicCall& call) {
  constexpr float aligner = 0.5F;  // its last place is worth the least subnormal binary16
  const Bits bits{b, b.reinterpret(call.arguments[0], Type::Int)};
  const Bits size = bits & INT32_MAX;
  const Bits subnormal = size.plusAsFloat(aligner) + -std::bit_cast<int32_t>(aligner);
  // A tie goes to the even one, and a carry into the exponent.
  const Bits high = size >> extraBits;
  const Bits roundedDownAtTies = size + ((1 << (extraBits - 1)) - 1 - biasDifference);
  const Bits normal = (roundedDownAtTies + (high & 1)) >> extraBits;
  const Bits finite = size.ifLess(std::bit_cast<int32_t>(leastNormalHalf), subnormal, normal);
  // Each bit of the payload lands somewhere, so a NaN stays one. Infinity has none.
  const Bits payload = size.ifLess(floatInfinity, {b, b.intConstant(0)}, size & 0x7fffff);
  Node* beyond = b.intConstant(halfInfinity);
  for (const Bits part : {payload >> extraBits, (payload & 0x1fff) >> 4, payload & 0xf})
    beyond = b.operation(Op::Or, part.node, beyond);
  const Bits magnitude = size.ifLess(std::bit_cast<int32_t>(0x1p16F), finite, {b, beyond});
  return b.convert((((bits >> 16) & halfSign) | magnitude).node, BasicType::Short);
}

}  // namespace thresher::shark::intrinsics
