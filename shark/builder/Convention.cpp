#include "shark/builder/Convention.h"

#include <algorithm>

#include "vm/classfile/Descriptor.h"

namespace thresher::shark {
namespace {

// For each parameter: which word, float or overflow slot holds it, numbered in that order.
std::vector<size_t> placesOf(const Signature& signature) {
  std::vector<size_t> byLocal(signature.slotCount);
  for (size_t i = 0; i < signature.wordCount; i++) byLocal[signature.wordSlots[i]] = i;
  for (size_t i = 0; i < signature.floatCount; i++) byLocal[signature.floatSlots[i]] = wordArguments + i;
  for (size_t i = 0; i < signature.overflowSlots.size(); i++) byLocal[signature.overflowSlots[i]] = firstOverflow + i;
  std::vector<size_t> places;
  size_t local = 0;
  for (const BasicType type : signature.parameters) {
    places.push_back(byLocal[local]);
    local += slotsOf(type);
  }
  return places;
}

}  // namespace

TypeFact declaredFact(Oracle& oracle, Ref method, std::string_view descriptor) {
  const Ref type =
      basicTypeOf(descriptor[0]) == BasicType::Reference ? oracle.declaredType(method, descriptor) : Ref::None;
  return {type, type != Ref::None && oracle.classFacts(type).hasNoSubtypes};
}

std::vector<Node*> receiveParameters(Builder& builder, const MethodFacts& method) {
  std::vector<TypeFact> facts;
  if (!method.is(acc::Static)) {
    const ClassFacts holder = builder.oracle.classFacts(method.holder);
    facts.push_back({holder.isInterface ? Ref::None : method.holder, holder.hasNoSubtypes, true});
  }
  forEachParameter(method.info->descriptor->text(),
                   [&](std::string_view type) { facts.push_back(declaredFact(builder.oracle, method.ref, type)); });
  std::vector<Node*> parameters;
  for (const size_t place : placesOf(*method.signature)) {
    const size_t i = parameters.size();
    if (place >= firstOverflow && method.signature->parameters[i] == BasicType::Reference) {
      builder.graph.overflowReferences.push_back(place - firstOverflow);
    }
    parameters.push_back(builder.add({.op = Op::Parameter,
                                      .type = typeOf(method.signature->parameters[i]),
                                      .fact = facts[i],
                                      .place = static_cast<uint32_t>(place)}));
  }
  return parameters;
}

std::vector<Node*> callOperands(Builder& builder, Node* method, const Signature& signature,
                                const std::vector<Node*>& arguments) {
  std::vector<Node*> operands(1 + firstOverflow + signature.overflowSlots.size(), builder.undefined());
  operands[0] = method;
  const std::vector<size_t> places = placesOf(signature);
  SHARK_ASSERT(arguments.size() >= places.size());
  for (size_t i = 0; i < places.size(); i++) operands[1 + places[i]] = arguments[i];
  return operands;
}

}  // namespace thresher::shark
