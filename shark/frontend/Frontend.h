// From bytecode to a graph. The front end includes no LLVM, and knows the VM only through the oracle.
#pragma once

#include <cstdint>
#include <optional>

#include "shark/ir/Graph.h"
#include "shark/oracle/Oracle.h"
#include "vm/support/Optimizations.h"

namespace thresher::shark {

struct Strategy {
  bool optimizes = true;  // if not, it inlines only what costs nothing, and hoists no checks
  bool counts = false;    // goes on with the profile, and is compiled again if it stays hot
  // Whether what the profile has not seen is left to the interpreter. Without it the code never deoptimises.
  bool speculates = true;
  bool prunesRoot = true;        // whether that goes for the branches of the outermost method too
  std::optional<uint32_t> loop;  // the bci to enter at, for on-stack replacement
  uint64_t failEvery = 0;        // stress: every Nth guard fails
  uint64_t stressSeed = 0;       // if not 0, some choices of inlining and pruning are made at random
  Optimizations enabled;
  bool inlinesSnippets = optimizes && enabled.inlining;
};

// Thrown for a method that must stay interpreted.
struct Refusal {
  const char* reason;
};

// False for the few methods whose frames the VM must be able to read, or that only the interpreter can check.
bool isCompilable(const MethodFacts& method);

// Both build the graph of the oracle's root method.
void parseMethod(Graph& graph, Oracle& oracle, const Strategy& strategy);
void buildNativeWrapper(Graph& graph, Oracle& oracle);

}  // namespace thresher::shark
