// The operations that move lanes, or their bits.

#include <llvm/IR/IntrinsicsX86.h>
#include "shark/backend/Lanes.h"

namespace thresher::shark {

llvm::Value* Lanes::slice(llvm::Value* vector, int first, unsigned count) {
  const auto lanes = static_cast<int>(countOf(vector));
  llvm::SmallVector<int> sources;
  for (int i = first; sources.size() < count; i++) sources.push_back(i >= 0 && i < lanes ? i : lanes);
  return ir_.CreateShuffleVector(vector, llvm::Constant::getNullValue(vector->getType()), sources);
}

// LLVM has no shuffle by a variable, but its code generators recognise one that is spelt out lane by lane.
llvm::Value* Lanes::permute(llvm::Value* vector, llvm::Value* indexes) {
  auto* type = llvm::cast<llvm::VectorType>(vector->getType());
  // With only SSE2, LLVM 22 can take two neighbouring lanes for one that it has widened.
  if (!isX86With("+sse2") || isX86With("+sse4.1"))
    indexes = ir_.CreateZExtOrTrunc(indexes, llvm::VectorType::getInteger(type));
  indexes = ir_.CreateAnd(indexes, countOf(type) - 1);
  if (llvm::isa<llvm::Constant>(indexes)) {
    llvm::Value* sources = ir_.CreateZExtOrTrunc(indexes, type->getWithNewType(ir_.getInt32Ty()));
    return ir_.CreateShuffleVector(vector, llvm::PoisonValue::get(type), sources);
  }
  llvm::Value* result = llvm::PoisonValue::get(type);
  for (unsigned i = 0; i < countOf(type); i++)
    result = ir_.CreateInsertElement(result, ir_.CreateExtractElement(vector, ir_.CreateExtractElement(indexes, i)), i);
  return result;
}

// Elsewhere LLVM would go lane by lane, and for vectors of 8 bytes on x86 it crashes.
bool Lanes::compressesNatively(llvm::Type* type) const {
  const uint64_t bits = type->getPrimitiveSizeInBits().getFixedValue();
  return bits >= 128 && bits <= 512 &&
         isX86With(type->getScalarSizeInBits() >= 32 ? "+avx512vl" : "+avx512vl,+avx512vbmi2");
}

// Given plain zeros to fill up with, LLVM chooses the form of instruction that clears lanes, which on AMD's processors
// waits for the register's last value.
llvm::Value* Lanes::opaqueZeros(llvm::Type* type) {
  llvm::Type* floats = llvm::FixedVectorType::get(ir_.getFloatTy(), countOf(type) * type->getScalarSizeInBits() / 32);
  return ir_.CreateBitCast(ir_.CreateArithmeticFence(llvm::Constant::getNullValue(floats), floats), type);
}

// For each lane, how many of those before it are true. The counts are integers of the size of `lanes`.
llvm::Value* Lanes::countBefore(llvm::Value* mask, llvm::Type* lanes) {
  const unsigned count = countOf(mask);
  llvm::Value* sums =
      slice(ir_.CreateZExt(mask, llvm::VectorType::getInteger(llvm::cast<llvm::VectorType>(lanes))), -1, count);
  for (unsigned span = 1; span < count; span *= 2)
    sums = ir_.CreateAdd(sums, slice(sums, -static_cast<int>(span), count));
  return sums;
}

// A chosen lane moves down by the number of other lanes before it, one binary digit of that in each round. Those are
// zero and have no distance, so a lane that arrives can be added to the one that is there.
llvm::Value* Lanes::compress(llvm::Value* vector, llvm::Value* mask) {
  llvm::Type* type = vector->getType();
  if (compressesNatively(type)) {
    return ir_.CreateIntrinsic(llvm::Intrinsic::experimental_vector_compress, {type},
                               {vector, mask, opaqueZeros(type)});
  }
  llvm::Value* gaps = countBefore(ir_.CreateNot(mask), type);
  llvm::Value* zeros = llvm::Constant::getNullValue(gaps->getType());
  gaps = ir_.CreateSelect(mask, gaps, zeros);
  vector = ir_.CreateSelect(mask, ir_.CreateBitCast(vector, gaps->getType()), zeros);
  for (unsigned distance = 1; distance < countOf(type); distance *= 2) {
    llvm::Value* moves = ir_.CreateIsNotNull(ir_.CreateAnd(gaps, distance));
    for (llvm::Value** lanes : {&vector, &gaps}) {
      llvm::Value* moving = ir_.CreateSelect(moves, *lanes, zeros);
      *lanes = ir_.CreateOr(ir_.CreateXor(*lanes, moving), slice(moving, static_cast<int>(distance), countOf(type)));
    }
  }
  return ir_.CreateBitCast(vector, type);
}

// A chosen lane's source is the number of chosen lanes before it. LLVM's portable form of it reads memory.
llvm::Value* Lanes::expand(llvm::Value* vector, llvm::Value* mask) {
  llvm::Type* type = vector->getType();
  llvm::Value* zeros = llvm::Constant::getNullValue(type);
  if (!compressesNatively(type)) return ir_.CreateSelect(mask, permute(vector, countBefore(mask, type)), zeros);
  return ir_.CreateIntrinsic(llvm::Intrinsic::x86_avx512_mask_expand, {type}, {vector, opaqueZeros(type), mask});
}

llvm::Value* Lanes::reinterpret(llvm::Value* vector, llvm::Type* to) {
  const auto bitsOf = [](const llvm::Type* type) { return countOf(type) * type->getScalarSizeInBits(); };
  llvm::Type* from = vector->getType();
  if (bitsOf(from) == bitsOf(to)) return ir_.CreateBitCast(vector, to);
  // The narrower lanes divide both sizes.
  llvm::Type* lane = (from->getScalarSizeInBits() <= to->getScalarSizeInBits() ? from : to)->getScalarType();
  const unsigned width = lane->getScalarSizeInBits();
  vector = ir_.CreateBitCast(vector, llvm::FixedVectorType::get(lane, bitsOf(from) / width));
  return ir_.CreateBitCast(slice(vector, 0, bitsOf(to) / width), to);
}

// On a big-endian target LLVM casts the first lane to the highest bit.
llvm::Value* Lanes::inOrderOfBits(llvm::Value* mask) {
  return machine_.getTargetTriple().isLittleEndian() ? mask : ir_.CreateVectorReverse(mask);
}

llvm::Value* Lanes::maskToBits(llvm::Value* mask) {
  return ir_.CreateZExt(ir_.CreateBitCast(inOrderOfBits(mask), ir_.getIntNTy(countOf(mask))), ir_.getInt64Ty());
}

llvm::Value* Lanes::bitsToMask(llvm::Value* bits, llvm::Type* type) {
  if (const auto* known = llvm::dyn_cast<llvm::ConstantInt>(bits)) {
    llvm::SmallVector<llvm::Constant*> lanes;
    for (unsigned i = 0; i < countOf(type); i++) lanes.push_back(ir_.getInt1(known->getValue()[i]));
    return llvm::ConstantVector::get(lanes);
  }
  return inOrderOfBits(ir_.CreateBitCast(ir_.CreateTrunc(bits, ir_.getIntNTy(countOf(type))), type));
}

}  // namespace thresher::shark
