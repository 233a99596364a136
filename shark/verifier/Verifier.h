// Checks a graph, by one local rule for each thing that the passes and the back end take for granted:
//
//   Structure.cpp    edges, dominators, the table's row for each node, and definitions before uses
//   Lanes.cpp        the lanes of a vector operation's operands and result agree
//   Proofs.cpp       each fact has a source, and each access, division and direct call the proofs that it needs
//   FrameStates.cpp  states have the bytecode's shapes, and the thread holds the locks that they imply
#pragma once

#include "shark/ir/Graph.h"
#include "shark/verifier/Program.h"

namespace thresher::shark {

// Throws a CompilerFault that names the first node at fault. A worker has no `program`: it then believes how classes
// are related, and leaves out what needs the bytecode.
void verifyGraph(const Graph& graph, Program* program);

}  // namespace thresher::shark
