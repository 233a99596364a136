// The graph's operations on lanes, in LLVM's terms and with no poison. LLVM splits or emulates what a target lacks, so
// this serves every port.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include <llvm/Target/TargetMachine.h>
#include "shark/ir/LaneOperations.h"

namespace thresher::shark {

class Lanes {
 public:
  using Operands = llvm::ArrayRef<llvm::Value*>;

  Lanes(llvm::IRBuilder<>& ir, const llvm::TargetMachine& machine) : ir_(ir), machine_(machine) {}

  // Lanes.cpp
  llvm::Value* compute(LaneOp op, Operands operands);
  llvm::Value* call(llvm::Value* function, llvm::Value* a, llvm::Value* b);
  llvm::Value* convert(llvm::Value* vector, llvm::Type* to);
  llvm::Value* reduce(LaneOp op, llvm::Value* vector, bool inAnyOrder);

  // LaneMoves.cpp
  llvm::Value* permute(llvm::Value* vector, llvm::Value* indexes);
  llvm::Value* compress(llvm::Value* vector, llvm::Value* mask);
  llvm::Value* expand(llvm::Value* vector, llvm::Value* mask);
  llvm::Value* reinterpret(llvm::Value* vector, llvm::Type* to);
  llvm::Value* maskToBits(llvm::Value* mask);
  llvm::Value* bitsToMask(llvm::Value* bits, llvm::Type* type);

 private:
  static unsigned countOf(const llvm::Type* type) { return llvm::cast<llvm::FixedVectorType>(type)->getNumElements(); }
  static unsigned countOf(const llvm::Value* vector) { return countOf(vector->getType()); }

  // In LLVM's words, such as "+avx2".
  [[nodiscard]] bool isX86With(llvm::StringRef features) const;
  llvm::Value* exactly(Operands operands, llvm::function_ref<llvm::Value*(Operands)> operation);
  llvm::Value* computeFloating(LaneOp op, Operands operands);
  llvm::Value* extremeOfBothOrders(bool least, llvm::Value* a, llvm::Value* b);
  llvm::Value* computeIntegers(LaneOp op, llvm::Value* a, llvm::Value* b);
  llvm::Value* moveBits(bool compresses, llvm::Value* value, llvm::Value* mask);
  // `count` lanes from `first` on, with zeros for those outside the vector.
  llvm::Value* slice(llvm::Value* vector, int first, unsigned count);
  [[nodiscard]] bool compressesNatively(llvm::Type* type) const;
  llvm::Value* opaqueZeros(llvm::Type* type);
  llvm::Value* countBefore(llvm::Value* mask, llvm::Type* lanes);
  llvm::Value* inOrderOfBits(llvm::Value* mask);

  llvm::IRBuilder<>& ir_;
  const llvm::TargetMachine& machine_;
};

}  // namespace thresher::shark
