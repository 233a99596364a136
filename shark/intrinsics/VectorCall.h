// One call of a method of VectorSupport, as its intrinsic sees it: with vectors in place of their boxes.
//
// The Vector API funnels each operation through one of these few methods. Its operator and its classes are constants
// once the library's callers have been inlined, and the library has checked its indexes. The last argument does the
// same work in Java, and runs wherever the call is left as it is.
//
// The releases order the arguments differently, so a pattern has a letter for each:
//
//   o  the operator           s  a scalar or a plain object     -  null     .  of no use
//   k  a class of boxes       v  a box of that class            x  a box, whose known class is taken for k
//   K  a second class         w  a box of that class            y  a box, whose known class is taken for K
//   M  a class of masks       m  a box of that class, or null
#pragma once

#include "shark/intrinsics/Intrinsics.h"

namespace thresher::shark {

class VectorCall {
 public:
  VectorCall(GuardedBuilder& builder, const IntrinsicCall& call) : b(builder), call_(call) {}

  // False if an operator or a class is not known, or a box cannot be taken to have its class.
  bool read(std::string_view pattern);

  [[nodiscard]] int release() const { return call_.callee.file->major - 44; }
  [[nodiscard]] Type type() const { return first.vector; }
  [[nodiscard]] size_t lanes() const { return laneCount(type()); }

  Node* make(Op op, Type type, std::vector<Node*> inputs) {
    return b.add({.op = op, .type = type, .inputs = std::move(inputs)});
  }
  Node* lanewise(LaneOp op, std::vector<Node*> operands);
  Node* compare(LaneOp op, Node* left, Node* right);
  Node* blend(Node* where, Node* ifTrue, Node* ifFalse) {
    return make(Op::Blend, ifTrue->type, {where, ifTrue, ifFalse});
  }
  // With a Java cast of each lane.
  Node* convert(Node* vector, BasicType lane) {
    return make(Op::ConvertLanes, withLanes(vector->type, lane), {vector});
  }
  // The first so many lanes, with zeros for those that it lacks.
  Node* resize(Node* vector, size_t count) {
    return make(Op::ReinterpretLanes, vectorType(laneType(vector->type), count), {vector});
  }
  // Of any scalar, which is cast.
  Node* broadcast(Type vector, Node* scalar);
  Node* broadcast(Type vector, int32_t value) { return broadcast(vector, b.intConstant(value)); }
  // 0, 1, 2 and so on.
  Node* indexes(Type vector);
  Node* bitsOf(Node* lanes) { return make(Op::MaskToBits, Type::Long, {lanes}); }
  Node* longConstant(int64_t value) { return b.graph.constant(Type::Long, value); }
  // The lanes of `chosen` where the call's mask is true, or all of them if it has none.
  Node* masked(Node* chosen, Node* others) { return mask == nullptr ? chosen : blend(mask, chosen, others); }

  Node* box(Node* vector, const VectorClass& boxes);
  Node* box(Node* vector) { return box(vector, first); }

  GuardedBuilder& b;
  int32_t opcode = 0;
  VectorFacts first{};
  VectorFacts second{};
  std::vector<Node*> vectors;  // for v, w, x and y, in order
  std::vector<Node*> scalars;
  Node* mask = nullptr;

 private:
  std::optional<VectorFacts> classAt(size_t index, bool isBox);
  Node* unboxed(Node* box, const VectorClass& expected);

  const IntrinsicCall& call_;
};

// VectorAccesses.cpp
Replacement loadVector(VectorCall& call);
Replacement storeVector(VectorCall& call);
Replacement storeMaskedInArray(VectorCall& call);
Replacement gatherVector(VectorCall& call);
Replacement scatterVector(VectorCall& call);

}  // namespace thresher::shark
