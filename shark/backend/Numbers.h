// The parts of Java's arithmetic that take several of LLVM's instructions. Most serve scalars and vectors alike.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/Target/TargetMachine.h>

namespace thresher::shark {

// `features` are as LLVM names them, such as "+avx,+bmi2".
bool isX86With(const llvm::TargetMachine& machine, llvm::StringRef features);

// Math.min or max.
llvm::Value* floatingExtreme(llvm::IRBuilder<>& ir, bool least, llvm::Value* a, llvm::Value* b);

// A cast of a signed or a floating-point number.
llvm::Value* castNumber(llvm::IRBuilder<>& ir, llvm::Value* value, llvm::Type* to);

// Integer.compress or expand, of scalars.
llvm::Value* moveBits(llvm::IRBuilder<>& ir, const llvm::TargetMachine& machine, bool compresses, llvm::Value* value,
                      llvm::Value* mask);

}  // namespace thresher::shark
