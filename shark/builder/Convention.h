// The calling convention (vm/objects/Code.h) in a graph.
#pragma once

#include <vector>

#include "shark/builder/Builder.h"

namespace thresher::shark {

// One node for each parameter of the method being compiled.
std::vector<Node*> receiveParameters(Builder& builder, const MethodFacts& method);

// The inputs of a Call. `arguments` has one node for each parameter.
std::vector<Node*> callOperands(Builder& builder, Node* method, const Signature& signature,
                                const std::vector<Node*>& arguments);

// What verified code in `method` may assume of a value with that descriptor.
TypeFact declaredFact(Oracle& oracle, Ref method, std::string_view descriptor);

}  // namespace thresher::shark
