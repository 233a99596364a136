// A value or an action of the graph.
//
// What is known of a value is fixed when its node is made. A check gives a proof, a Refine joins that to the object,
// and an access takes the result:
//
//   v1 = Call ...
//   v2 = InstanceOf v1 <Node>
//   v3 = Check v2                   raises unless it is true
//   v4 = Refine v1 v3               a Node or null
//   v5 = Equal v1 null
//   v6 = Guard v5                   deoptimises unless it is false
//   v7 = Refine v4 v6               not null
//   v8 = LoadField v7 holder=Node
//
// So a pass that keeps each definition before its uses cannot move an access above its checks. An element's access
// and a division take a proof likewise. Operands that need no facts, and frame states, hold the unrefined object.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "shark/ir/LaneOperations.h"
#include "shark/ir/Operations.h"
#include "shark/ir/Runtime.h"
#include "shark/ir/Types.h"

namespace thresher::shark {

struct Block;
struct FrameState;

using BasicTypes = std::vector<BasicType>;

struct Node {
  Op op;
  Type type = Type::Void;
  std::vector<Node*> inputs;
  const TypeFact fact{};  // of a Refine, only what it adds to its operand's
  FrameState* state = nullptr;

#define ATTRIBUTE(type, name, initial) type name = initial;
#include "shark/ir/Attributes.def"
#undef ATTRIBUTE

  int32_t position = 0;  // in Graph::positions
  uint32_t id = 0;
  Block* block = nullptr;
  Node* replacement = nullptr;  // until Graph::applyReplacements

  [[nodiscard]] const OperationInfo& info() const { return infoOf(op); }
  [[nodiscard]] bool isFloating() const { return info().nature == Nature::Floating; }
  [[nodiscard]] bool isConstant() const { return op == Op::Constant; }
  [[nodiscard]] bool isConstant(int64_t value) const { return isConstant() && bits == value; }
  [[nodiscard]] bool isTest() const { return op == Op::Guard || op == Op::Check; }

  // Whether it may be dropped if it is unused.
  [[nodiscard]] bool isEffectless() const { return info().nature <= Nature::Pinned && ordering == Ordering::Plain; }
  // Whether memory that can change decides its value.
  [[nodiscard]] bool reads() const { return info().effect == Effect::Reads && alias != Alias::Immutable; }
  [[nodiscard]] bool writes() const { return info().effect == Effect::Writes && alias != Alias::Immutable; }
  // The front end makes the load of a field opaque only so that it is repeated.
  [[nodiscard]] bool ordersOthers() const {
    return ordering != Ordering::Plain && !(ordering == Ordering::Opaque && op == Op::LoadField);
  }
  [[nodiscard]] bool changesAnyMemory() const {
    return info().effect == Effect::Any || ordersOthers() || (writes() && alias == Alias::Any);
  }
  // Whether the thread can learn here of what another has done.
  [[nodiscard]] bool acquires() const {
    if (info().effect == Effect::Any) return op != Op::Unlock && (op != Op::Fence || ordering != Ordering::Release);
    return info().effect == Effect::Reads && ordersOthers();
  }
  // Whether the world can stop here, with the code going on even if it is stale. A poll that has a state then leaves.
  [[nodiscard]] bool mayStop() const {
    if (op == Op::Poll || op == Op::Count) return state == nullptr;
    if (op == Op::IdentityHash || info().exit == Exit::Fallible) return true;
    return info().effect == Effect::Any && info().group != Group::Memory;
  }
  // Whether the interpreter could not simply do it again.
  [[nodiscard]] bool hasSideEffect() const { return info().effect == Effect::Any || writes(); }

  // Whether the operand must be proven to be need().
  [[nodiscard]] bool needsProven(size_t operand) const {
    return info().operand(operand) == 'o' || (info().operand(operand) == 'c' && onReceiver);
  }
  [[nodiscard]] TypeFact need() const { return {holder, false, true, elements}; }
  // If not, the operand may as well be the unrefined object.
  [[nodiscard]] bool usesFactsOf(size_t operand) const {
    return op == Op::Phi ? fact != TypeFact{} : needsProven(operand) || info().operand(operand) == 'q';
  }

  // Takes the other's operation, operands and state: another way to the same value, for the same users.
  void become(Node other);
};

// Calls `visit` with each Attribute, and with that field of each of the nodes.
template <class Visit, class... Nodes>
void forEachAttribute(Visit visit, Nodes&... nodes) {
#define ATTRIBUTE(type, name, initial) visit(Attribute::name, nodes.name...);
#include "shark/ir/Attributes.def"
#undef ATTRIBUTE
}

inline void Node::become(Node other) {
  op = other.op;
  inputs = std::move(other.inputs);
  state = other.state;
  forEachAttribute([](Attribute /*which*/, auto& to, auto& from) { to = std::move(from); }, *this, other);
}

inline Node* resolved(Node* node) {
  while (node->replacement != nullptr) node = node->replacement;
  return node;
}

// The object without its refinements. Any other value is its own.
template <class N>
N* unrefined(N* node) {
  while (node->op == Op::Refine) node = node->inputs[0];
  return node;
}

// Whether the fact of the object, or of one of its refinements, passes the test.
template <class Test>
bool anyFact(const Node* object, Test test) {
  for (; object->op == Op::Refine; object = object->inputs[0]) {
    if (test(object->fact)) return true;
  }
  return test(object->fact);
}

inline bool isNonNull(const Node* object) {
  return anyFact(object, [](const TypeFact& fact) { return fact.nonNull; });
}

}  // namespace thresher::shark
