// Simplifications of one node that hold wherever it stands.
#pragma once

#include <optional>

#include "shark/ir/Graph.h"
#include "shark/oracle/Oracle.h"

namespace thresher::shark {

// An existing node or a constant with the same value, or null.
Node* fold(Graph& graph, Oracle& oracle, const Node& node);

// The value of an InstanceOf whose class is known, if `fact` about its object decides it.
std::optional<bool> decideInstanceOf(Oracle& oracle, const Node& test, TypeFact fact);

Node* knownObject(Graph& graph, Oracle& oracle, Ref object);

}  // namespace thresher::shark
