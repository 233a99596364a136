// The collector keeps an object for a pointer into it, but not for one outside it, and LLVM's loop strength reduction
// makes those. So an array that a loop indexes is stored in the frame before the loop, where no register has to hold
// it, and is cleared there after its last use.
#pragma once

#include <llvm/IR/Function.h>

namespace thresher::shark {

// Runs last before code generation.
void keepBasesAlive(llvm::Function& function);

}  // namespace thresher::shark
