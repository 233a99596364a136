#include "shark/passes/Folding.h"

#include <algorithm>

#include "vm/code/Arithmetic.h"

namespace thresher::shark {
namespace {

template <class T>
std::optional<int64_t> evaluate(Op op, T a, T b) {
  switch (op) {
    case Op::Add: return java::add(a, b);
    case Op::Subtract: return java::subtract(a, b);
    case Op::Multiply: return java::multiply(a, b);
    case Op::Divide: return b == 0 ? std::nullopt : std::optional<int64_t>(java::divide(a, b));
    case Op::Remainder: return b == 0 ? std::nullopt : std::optional<int64_t>(java::remainder(a, b));
    case Op::And: return a & b;
    case Op::Or: return a | b;
    case Op::Xor: return a ^ b;
    case Op::ShiftLeft: return java::shiftLeft(a, b);
    case Op::ShiftRight: return java::shiftRight(a, b);
    case Op::ShiftUnsigned: return java::shiftRightUnsigned(a, b);
    case Op::ThreeWay: return java::compare(a, b);
    case Op::Equal: return a == b;
    case Op::Less: return a < b;
    case Op::Below: return java::wrapping(a) < java::wrapping(b);
    case Op::Min: return std::min(a, b);
    case Op::Max: return std::max(a, b);
    default: return std::nullopt;
  }
}

bool isZeroOrOne(const Node& node) {
  const auto isBit = [](const Node* x) { return x->isConstant(0) || x->isConstant(1); };
  // A loop's phi may not have all its inputs yet.
  if (node.op == Op::Phi) return !node.block->isLoopHeader && std::ranges::all_of(node.inputs, isBit);
  if (node.op == Op::Select) return isBit(node.inputs[1]) && isBit(node.inputs[2]);
  return node.op == Op::And && node.inputs[1]->isConstant(1);
}

// Floating-point arithmetic is left to LLVM.
Node* foldIntegers(Graph& graph, const Node& node) {
  Node* a = node.inputs[0];
  Node* b = node.inputs[1];
  if (a->isConstant() && b->isConstant()) {
    const auto value = a->type == Type::Long
                           ? evaluate<int64_t>(node.op, a->bits, b->bits)
                           : evaluate(node.op, static_cast<int32_t>(a->bits), static_cast<int32_t>(b->bits));
    return value ? graph.constant(node.type, *value) : nullptr;
  }
  switch (node.op) {
    case Op::Add:
    case Op::Or:
    case Op::Xor:
      if (a->isConstant(0)) return b;
      [[fallthrough]];
    case Op::Subtract:
    case Op::ShiftLeft:
    case Op::ShiftRight:
    case Op::ShiftUnsigned: return b->isConstant(0) ? a : nullptr;
    case Op::Multiply: return b->isConstant(1) ? a : nullptr;
    case Op::And:
      if (b->isConstant(1) && (node.type == Type::Bool || isZeroOrOne(*a))) return a;
      return b->isConstant(0) ? b : nullptr;
    case Op::Equal: return a == b ? graph.constant(Type::Bool, 1) : nullptr;
    case Op::Less:
      if (a->op == Op::ArrayLength && b->isConstant() && b->bits <= 0) return graph.constant(Type::Bool, 0);
      return a == b ? graph.constant(Type::Bool, 0) : nullptr;
    case Op::Below: return a == b || b->isConstant(0) ? graph.constant(Type::Bool, 0) : nullptr;
    default: return nullptr;
  }
}

bool isAllocation(const Node& node) { return node.op == Op::New || node.op == Op::NewArray; }
bool isFixedAddress(const Node& node) { return node.op == Op::Known || node.isConstant(); }

Node* foldSame(Graph& graph, const Node& a, const Node& b) {
  if (&a == &b) return graph.constant(Type::Bool, 1);
  const bool distinct = ((isFixedAddress(a) || isAllocation(a)) && (isFixedAddress(b) || isAllocation(b))) ||
                        (a.fact.nonNull && b.isConstant()) || (b.fact.nonNull && a.isConstant());
  return distinct ? graph.constant(Type::Bool, 0) : nullptr;
}

Node* foldConversion(Graph& graph, const Node& node) {
  Node* input = node.inputs[0];
  const bool narrows = sizeOf(node.converted) < sizeof(int32_t);
  if (narrows && (input->stored == node.converted || input->converted == node.converted)) return input;
  if (!input->isConstant() || isFloating(input->type) || isFloating(node.type)) return nullptr;
  int64_t value = input->bits;
  if (node.converted == BasicType::Byte) value = static_cast<int8_t>(value);
  if (node.converted == BasicType::Char) value = static_cast<uint16_t>(value);
  if (node.converted == BasicType::Short) value = static_cast<int16_t>(value);
  return graph.constant(node.type, value);
}

// The vector whose lanes these are, in order.
Node* foldPack(const Node& pack) {
  Node* vector = pack.inputs[0]->op == Op::Lane ? pack.inputs[0]->inputs[0] : nullptr;
  for (int64_t i = 0; i < std::ssize(pack.inputs); i++) {
    const Node& lane = *pack.inputs[i];
    if (lane.op != Op::Lane || lane.lane != i || lane.inputs[0] != vector) return nullptr;
  }
  return vector->type == pack.type ? vector : nullptr;
}

Node* foldProof(Graph& graph, VmQueries& vm, const Node& node) {
  Node* first = node.inputs[0];
  switch (node.op) {
    case Op::Refine: return node.inputs[1]->op == Op::Evident || isProven(vm, first, node.fact) ? first : nullptr;
    case Op::Declared: return isProven(vm, unrefined(first), node.need().orNull()) ? graph.evident() : nullptr;
    case Op::Assume:
    case Op::Predicated: return first->isConstant(node.expected ? 1 : 0) ? graph.evident() : nullptr;
    default: return nullptr;
  }
}

}  // namespace

Node* knownObject(Graph& graph, VmQueries& vm, Ref object) {
  return object == Ref::None ? graph.null() : graph.knownObject(object, vm.classOf(object));
}

Node instanceTest(VmQueries& vm, Node* object, Node* type, bool nullPasses) {
  Node test{.op = Op::InstanceOf, .type = Type::Bool, .inputs = {object, type}, .nullPasses = nullPasses};
  if (type->op != Op::Known) return test;
  const ClassFacts facts = vm.classFacts(type->known);
  test.supertypeSlot = static_cast<int32_t>(facts.slot);
  if (facts.slotDecides) test.subtypeTest = SubtypeTest::Slot;
  if (facts.hasNoSubtypes) test.subtypeTest = SubtypeTest::Exact;
  return test;
}

std::optional<bool> decideInstanceOf(VmQueries& vm, const Node& test, TypeFact fact) {
  const bool nullPasses = test.nullPasses;
  if (unrefined(test.inputs[0])->isConstant()) return nullPasses;
  const Ref wanted = test.inputs[1]->known;
  if (wanted == Ref::None) return std::nullopt;
  std::optional<bool> passes;
  if (vm.classFacts(wanted).isObject()) {
    passes = true;
  } else if (fact.type != Ref::None) {
    if (vm.isSubtype(fact.type, wanted))
      passes = true;
    else if (fact.exact)
      passes = false;
  }
  return passes && (fact.nonNull || *passes == nullPasses) ? passes : std::nullopt;
}

Node* fold(Graph& graph, VmQueries& vm, const Node& node) {
  if (node.inputs.empty()) return nullptr;
  if (node.info().group == Group::Proof) return foldProof(graph, vm, node);
  Node* first = unrefined(node.inputs[0]);
  switch (node.op) {
    case Op::Convert: return foldConversion(graph, node);
    case Op::Reinterpret:
      if (first->type == node.type) return first;
      if (first->op == Op::Reinterpret && first->type == Type::Long && first->inputs[0]->type == node.type)
        return first->inputs[0];
      return nullptr;
    case Op::Negate:
      return first->isConstant() && !isFloating(node.type) ? graph.constant(node.type, java::negate(first->bits))
                                                           : nullptr;
    case Op::Select: return first->isConstant() ? node.inputs[first->bits != 0 ? 1 : 2] : nullptr;
    case Op::LoadField:
      return first->op == Op::Box && node.alias == first->alias && node.stored == first->stored &&
                     node.offset == first->offset
                 ? first->inputs[1]
                 : nullptr;
    case Op::Pack: return foldPack(node);
    case Op::Lane: return first->op == Op::Pack ? first->inputs[node.lane] : nullptr;
    case Op::ConvertLanes:
    case Op::ReinterpretLanes: return first->type == node.type ? first : nullptr;
    case Op::UnboxVector:
      return first->op == Op::BoxVector && first->inputs[0]->known == node.holder ? first->inputs[3] : nullptr;
    case Op::ClassOf: return first->fact.exact ? graph.known(first->fact.type) : nullptr;
    case Op::ArrayLength:
      if (first->op == Op::Known && first->fact.exact && vm.classFacts(first->fact.type).isArray) {
        return graph.constant(Type::Int, vm.lengthOf(first->known));
      }
      return first->op == Op::NewArray ? first->inputs[1] : nullptr;
    case Op::IsArray: return isProven(vm, first, {.elements = node.elements}) ? graph.constant(Type::Bool, 1) : nullptr;
    case Op::InstanceOf: {
      const std::optional<bool> decided = decideInstanceOf(vm, node, first->fact);
      return decided ? graph.constant(Type::Bool, *decided ? 1 : 0) : nullptr;
    }
    default: break;
  }
  if (node.op == Op::Equal && isPointer(first->type)) return foldSame(graph, *first, *unrefined(node.inputs[1]));
  const bool isArithmetic = node.info().group == Group::Arithmetic && node.inputs.size() >= 2;
  return isArithmetic && !isFloating(first->type) ? foldIntegers(graph, node) : nullptr;
}

}  // namespace thresher::shark
