// A graph as text, for -XX:SharkPrintGraph.
#pragma once

#include <string>

#include "shark/ir/Graph.h"
#include "vm/support/FunctionRef.h"

namespace thresher::shark {

std::string printGraph(const Graph& graph, FunctionRef<std::string(Ref)> describe);

}  // namespace thresher::shark
