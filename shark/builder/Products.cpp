#include "shark/builder/Products.h"

#include <utility>

namespace thresher::shark {
namespace {

struct WithConstant {
  Node* value = nullptr;
  Node* constant = nullptr;
};

WithConstant withConstant(Node* a, Node* b) {
  if (a->isConstant()) std::swap(a, b);
  return b->isConstant() ? WithConstant{a, b} : WithConstant{};
}

WithConstant operandsOf(const Node& node, Op op) {
  return node.op == op ? withConstant(node.inputs[0], node.inputs[1]) : WithConstant{};
}

}  // namespace

Node* joinProducts(Builder& builder, Node* left, Node* right) {
  constexpr int mostSums = 3;
  auto [term, factor] = withConstant(left, right);
  if (term == nullptr || isFloating(term->type)) return nullptr;
  Node* addend = builder.graph.constant(term->type, 0);
  for (int i = 0; i < mostSums; i++) {
    const WithConstant sum = operandsOf(*term, Op::Add);
    if (sum.value == nullptr) break;
    addend = builder.operation(Op::Add, addend, sum.constant);
    term = sum.value;
  }
  const WithConstant product = operandsOf(*term, Op::Multiply);
  if (product.value == nullptr) return nullptr;
  Node* joined =
      builder.operation(Op::Multiply, product.value, builder.operation(Op::Multiply, product.constant, factor));
  return builder.operation(Op::Add, joined, builder.operation(Op::Multiply, addend, factor));
}

}  // namespace thresher::shark
