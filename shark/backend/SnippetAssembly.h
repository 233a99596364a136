// A snippet of machine code or assembly as LLVM's inline assembly. All that snippets know of an architecture is here.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include <string>
#include <vector>

#include "shark/ir/Snippet.h"

namespace thresher::shark {

// Thrown for what the snippet's author must put right.
struct SnippetMistake {
  std::string message;
};

// An integer that is narrower than 32 bits is in an i32 here, and the upper bits of such a result mean nothing.
// `effects` may be more than the snippet's own, but do not add to its registers.
llvm::Value* emitSnippetAssembly(llvm::IRBuilder<>& ir, const Snippet& snippet, Snippet::Effects effects,
                                 llvm::Type* result, const std::vector<llvm::Value*>& arguments);

}  // namespace thresher::shark
