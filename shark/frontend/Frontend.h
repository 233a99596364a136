// The front end: from a method's bytecode to a graph. It includes no LLVM, and knows the VM only through the oracle.
//
// Parser interprets the bytecode abstractly, block by block, with a graph node for each local and operand. CallBuilder,
// its base, turns a call into an intrinsic, an inlined body or a Call node. For `return a[i];` it makes:
//
//   v1 = Equal a null
//   v2 = Check v1                 raises NullPointerException unless it is false
//   v3 = Refine a v2
//   v4 = ArrayLength v3
//   v5 = Below i v4
//   v6 = Check v5                 raises ArrayIndexOutOfBoundsException unless it is true
//   v7 = LoadElement v3 i v6
//   Return v7
#pragma once

#include "shark/inlining/Strategy.h"
#include "shark/ir/Graph.h"
#include "shark/oracle/Oracle.h"

namespace thresher::shark {

// False for the few methods whose frames the VM must be able to read, or that only the interpreter can check.
bool isCompilable(const MethodFacts& method);

// Builds the graph of the oracle's root method. Throws a Refusal if it must stay interpreted.
void parseMethod(Graph& graph, Oracle& oracle, const Strategy& strategy);

}  // namespace thresher::shark
