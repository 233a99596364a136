// Zero, the interpreter.
//
// A method's first call translates its bytecode, in one pass that resolves nothing, into operations on registers. For
// `return a + b * 2;` with a and b in locals 0 and 1:
//
//   iload_0; iload_1; iconst_2; imul; iadd; ireturn
//
//   MultiplyIntConstant  s1 = r1, 2
//   AddInt               s0 = r0, s1
//   Return               s0
//
// Operations are dispatched by computed goto, and rewritten as their operands are resolved. Zero keeps the profile that
// Shark compiles from, and finishes the frames of compiled code that deoptimises.
#pragma once

namespace thresher::zero {

// Fills in the interpreter's part of `engines`. Called before the first class is loaded.
void install();

}  // namespace thresher::zero
