// Simplifications of one node that hold wherever it stands. Tests are decided by the facts of unrefined objects alone,
// so whatever relied on a test that folds has the same facts without it.
#pragma once

#include <optional>

#include "shark/ir/Graph.h"
#include "shark/ir/VmQueries.h"

namespace thresher::shark {

// An existing node or a constant with the same value, or null.
Node* fold(Graph& graph, VmQueries& vm, const Node& node);

// An InstanceOf that does no more than its class needs.
Node instanceTest(VmQueries& vm, Node* object, Node* type, bool nullPasses);
// The value of an InstanceOf whose class is known, if `fact` about its object decides it.
std::optional<bool> decideInstanceOf(VmQueries& vm, const Node& test, TypeFact fact);

Node* knownObject(Graph& graph, VmQueries& vm, Ref object);

}  // namespace thresher::shark
