// The VM's side of the package thresher.snippets: code that a program supplies as bytes, assembly or LLVM IR becomes
// the body of a native method, which Shark can inline.
//
// LLVM may crash on bad input, so a snippet is first compiled in a child process. Both functions raise
// UnsupportedOperationException if there is no back end.
#pragma once

#include <string>

#include "shark/ir/Snippet.h"
#include "vm/objects/Method.h"
#include "vm/support/Result.h"

namespace thresher::shark {

// Of the processor that Shark compiles for, separated by spaces.
Result<std::string> processorFeatures(Thread& thread);

// Compiles `snippet`, and makes it the body of the native `method`, which gives it its name and signature. Raises
// IllegalArgumentException with LLVM's message.
Result<void> defineSnippet(Thread& thread, Method& method, Snippet snippet);

}  // namespace thresher::shark
