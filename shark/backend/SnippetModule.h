// A snippet of LLVM IR, as a function in the module that is being compiled.
#pragma once

#include <llvm/IR/Module.h>

#include "shark/ir/Snippet.h"

namespace thresher::shark {

// The function has `type`, but for the elements of its vectors. Throws SnippetMistake.
llvm::Function& importSnippet(llvm::Module& module, const Snippet& snippet, llvm::FunctionType& type);
// Inlines every call to it, and removes it.
void inlineSnippet(llvm::Function& function);

}  // namespace thresher::shark
