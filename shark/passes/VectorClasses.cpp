#include "shark/passes/VectorClasses.h"

#include "shark/ir/Assertion.h"
#include "shark/passes/Folding.h"

namespace thresher::shark {
namespace {

// Only a static field may be unknown.
Value readInstance(VmQueries& vm, Ref object, uint32_t offset, BasicType type) {
  const std::optional<Value> value = vm.readFinal(object, offset, type);
  SHARK_ASSERT(value.has_value());
  return value.value_or(Value{});
}

Node constantIn(Graph& graph, VmQueries& vm, const VectorClass& vectors, Ref box) {
  const BasicType lane = laneType(vectors.vector);
  Ref holder = box;
  uint32_t offset = vectors.offset;
  if (vectors.hasPayload()) {
    holder = readInstance(vm, box, offset, BasicType::Reference).object;
    offset = graph.layout.arrayData;
  }
  Node pack{.op = Op::Pack, .type = vectors.vector};
  for (size_t i = 0; i < laneCount(vectors.vector); i++, offset += sizeOf(lane))
    pack.inputs.push_back(
        graph.constant(typeOf(lane), static_cast<int64_t>(readInstance(vm, holder, offset, lane).bits)));
  return pack;
}

}  // namespace

Node boxing(Graph& graph, VmQueries& vm, const VectorClass& vectors, Node* vector, Node* original, TypeFact fact) {
  Node* placeholder = knownObject(graph, vm, vectors.placeholder);
  Node box{.op = Op::BoxVector,
           .type = Type::Reference,
           .inputs = {graph.known(vectors.type), original != nullptr ? original : placeholder, placeholder, vector},
           .fact = original != nullptr ? fact : placeholder->fact,
           .offset = vectors.offset,
           .freeList = vm.classFacts(vectors.type).freeList};
  if (vectors.hasPayload()) {
    box.inputs.push_back(graph.known(vectors.payloadType));
    box.inputs.push_back(graph.constant(Type::Int, static_cast<int64_t>(laneCount(vectors.vector))));
    box.payloadList = vm.classFacts(vectors.payloadType).freeList;
  }
  return box;
}

Node* unbox(Graph& graph, VmQueries& vm, const VectorClass& vectors, Node* box, FunctionRef<Node*(Node)> add) {
  if (box->op == Op::Known && box->fact.type == vectors.type) return add(constantIn(graph, vm, vectors, box->known));
  if (vectors.hasPayload()) {
    return add({.op = Op::UnboxVector,
                .type = vectors.vector,
                .inputs = {box},
                .holder = vectors.type,
                .offset = vectors.offset});
  }
  Node pack{.op = Op::Pack, .type = vectors.vector};
  for (size_t i = 0; i < vectors.aliases.size(); i++) {
    pack.inputs.push_back(add({.op = Op::LoadField,
                               .type = Type::Long,
                               .inputs = {box},
                               .holder = vectors.type,
                               .offset = vectors.offsetOf(i),
                               .stored = BasicType::Long,
                               .alias = vectors.aliases[i]}));
  }
  return add(std::move(pack));
}

}  // namespace thresher::shark
