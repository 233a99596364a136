// Many methods begin with a test, and return at once if it holds: a recursion's base case, or a value that is already
// known. Such a path needs no frame record, and LLVM can then spare it the saving of registers too.
#pragma once

#include <vector>

#include "shark/ir/Graph.h"

namespace thresher::shark {

struct EarlyReturns {
  explicit EarlyReturns(const Graph& graph);

  // Where the frame is linked. Every block that needs it comes after.
  const Block* linking;
  // Each ends in a Return, or jumps to a block that does nothing else.
  std::vector<const Block*> returning;
};

}  // namespace thresher::shark
