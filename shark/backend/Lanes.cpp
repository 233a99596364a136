// Arithmetic on lanes.
#include "shark/backend/Lanes.h"

#include "shark/backend/Numbers.h"

namespace thresher::shark {

bool Lanes::isX86With(llvm::StringRef features) const { return shark::isX86With(machine_, features); }

// 32-bit ARM's vector unit takes subnormal floats for zero, so there they are done lane by lane.
llvm::Value* Lanes::exactly(Operands operands, llvm::function_ref<llvm::Value*(Operands)> operation) {
  llvm::Type* type = operands[0]->getType();
  if (!type->isVectorTy() || !type->getScalarType()->isFloatTy() || !machine_.getTargetTriple().isARM())
    return operation(operands);
  llvm::Value* result = nullptr;
  for (unsigned i = 0; i < countOf(type); i++) {
    llvm::SmallVector<llvm::Value*, 3> scalars;
    for (llvm::Value* operand : operands) scalars.push_back(ir_.CreateExtractElement(operand, i));
    llvm::Value* lane = operation(scalars);
    if (result == nullptr) result = llvm::PoisonValue::get(type->getWithNewType(lane->getType()));
    result = ir_.CreateInsertElement(result, lane, i);
  }
  return result;
}

llvm::Value* Lanes::compute(LaneOp op, Operands operands) {
  if (operands[0]->getType()->isIntOrIntVectorTy()) return computeIntegers(op, operands.front(), operands.back());
  return exactly(operands, [&](Operands lanes) { return computeFloating(op, lanes); });
}

llvm::Value* Lanes::computeFloating(LaneOp op, Operands operands) {
  llvm::Value* a = operands.front();
  llvm::Value* b = operands.back();
  switch (op) {
    case LaneOp::Abs: return ir_.CreateUnaryIntrinsic(llvm::Intrinsic::fabs, a);
    case LaneOp::Negate: return ir_.CreateFNeg(a);
    case LaneOp::Sqrt: return ir_.CreateUnaryIntrinsic(llvm::Intrinsic::sqrt, a);
    case LaneOp::Add: return ir_.CreateFAdd(a, b);
    case LaneOp::Subtract: return ir_.CreateFSub(a, b);
    case LaneOp::Multiply: return ir_.CreateFMul(a, b);
    case LaneOp::Divide: return ir_.CreateFDiv(a, b);
    case LaneOp::Min:
    case LaneOp::Max:
      return isX86With("+sse2") ? extremeOfBothOrders(op == LaneOp::Min, a, b)
                                : floatingExtreme(ir_, op == LaneOp::Min, a, b);
    case LaneOp::FusedMultiplyAdd: return ir_.CreateIntrinsic(llvm::Intrinsic::fma, {a->getType()}, operands);
    case LaneOp::Equal: return ir_.CreateFCmpOEQ(a, b);
    case LaneOp::NotEqual: return ir_.CreateFCmpUNE(a, b);
    case LaneOp::Less: return ir_.CreateFCmpOLT(a, b);
    case LaneOp::LessOrEqual: return ir_.CreateFCmpOLE(a, b);
    default: llvm::report_fatal_error("Shark cannot lower an operation on floating-point lanes");
  }
}

// x86's instruction gives its second operand if the two are equal or unordered. So the two orders differ only for zeros
// of both signs, and for a NaN, which stays one whatever other bits are set.
llvm::Value* Lanes::extremeOfBothOrders(bool least, llvm::Value* a, llvm::Value* b) {
  const unsigned bits = a->getType()->getScalarSizeInBits();
  llvm::Type* integers = a->getType()->getWithNewType(ir_.getIntNTy(bits));
  const auto extreme = [&](llvm::Value* x, llvm::Value* y) {
    return ir_.CreateBitCast(ir_.CreateSelect(least ? ir_.CreateFCmpOLT(x, y) : ir_.CreateFCmpOGT(x, y), x, y),
                             integers);
  };
  llvm::Value* one = extreme(a, b);
  llvm::Value* other = extreme(b, a);
  llvm::Value* result = ir_.CreateOr(one, other);
  if (!least) result = ir_.CreateXor(result, ir_.CreateAnd(ir_.CreateXor(one, other), llvm::APInt::getSignMask(bits)));
  return ir_.CreateBitCast(result, a->getType());
}

llvm::Value* Lanes::computeIntegers(LaneOp op, llvm::Value* a, llvm::Value* b) {
  namespace Intrinsic = llvm::Intrinsic;
  llvm::Type* type = a->getType();
  const auto count = [&] { return ir_.CreateAnd(b, type->getScalarSizeInBits() - 1); };
  switch (op) {
    case LaneOp::Abs: return ir_.CreateBinaryIntrinsic(Intrinsic::abs, a, ir_.getFalse());
    case LaneOp::Negate: return ir_.CreateNeg(a);
    case LaneOp::BitCount: return ir_.CreateUnaryIntrinsic(Intrinsic::ctpop, a);
    case LaneOp::LeadingZeros: return ir_.CreateBinaryIntrinsic(Intrinsic::ctlz, a, ir_.getFalse());
    case LaneOp::TrailingZeros: return ir_.CreateBinaryIntrinsic(Intrinsic::cttz, a, ir_.getFalse());
    case LaneOp::ReverseBits: return ir_.CreateUnaryIntrinsic(Intrinsic::bitreverse, a);
    case LaneOp::ReverseBytes: return type->isIntOrIntVectorTy(8) ? a : ir_.CreateUnaryIntrinsic(Intrinsic::bswap, a);
    case LaneOp::Add: return ir_.CreateAdd(a, b);
    case LaneOp::Subtract: return ir_.CreateSub(a, b);
    case LaneOp::Multiply: return ir_.CreateMul(a, b);
    case LaneOp::Divide: {
      llvm::Value* negates = ir_.CreateICmpEQ(b, llvm::Constant::getAllOnesValue(type));
      llvm::Value* divisor =
          ir_.CreateSelect(ir_.CreateOr(negates, ir_.CreateIsNull(b)), llvm::ConstantInt::get(type, 1), b);
      return ir_.CreateSelect(negates, ir_.CreateNeg(a), ir_.CreateSDiv(a, divisor));
    }
    case LaneOp::Min: return ir_.CreateBinaryIntrinsic(Intrinsic::smin, a, b);
    case LaneOp::Max: return ir_.CreateBinaryIntrinsic(Intrinsic::smax, a, b);
    case LaneOp::MinUnsigned: return ir_.CreateBinaryIntrinsic(Intrinsic::umin, a, b);
    case LaneOp::MaxUnsigned: return ir_.CreateBinaryIntrinsic(Intrinsic::umax, a, b);
    case LaneOp::And: return ir_.CreateAnd(a, b);
    case LaneOp::Or: return ir_.CreateOr(a, b);
    case LaneOp::Xor: return ir_.CreateXor(a, b);
    case LaneOp::ShiftLeft: return ir_.CreateShl(a, count());
    case LaneOp::ShiftRight: return ir_.CreateAShr(a, count());
    case LaneOp::ShiftUnsigned: return ir_.CreateLShr(a, count());
    case LaneOp::RotateLeft: return ir_.CreateIntrinsic(Intrinsic::fshl, {type}, {a, a, b});
    case LaneOp::RotateRight: return ir_.CreateIntrinsic(Intrinsic::fshr, {type}, {a, a, b});
    case LaneOp::CompressBits:
    case LaneOp::ExpandBits: return moveBits(op == LaneOp::CompressBits, a, b);
    case LaneOp::AddSaturating: return ir_.CreateBinaryIntrinsic(Intrinsic::sadd_sat, a, b);
    case LaneOp::SubtractSaturating: return ir_.CreateBinaryIntrinsic(Intrinsic::ssub_sat, a, b);
    case LaneOp::AddSaturatingUnsigned: return ir_.CreateBinaryIntrinsic(Intrinsic::uadd_sat, a, b);
    case LaneOp::SubtractSaturatingUnsigned: return ir_.CreateBinaryIntrinsic(Intrinsic::usub_sat, a, b);
    case LaneOp::Equal: return ir_.CreateICmpEQ(a, b);
    case LaneOp::NotEqual: return ir_.CreateICmpNE(a, b);
    case LaneOp::Less: return ir_.CreateICmpSLT(a, b);
    case LaneOp::LessOrEqual: return ir_.CreateICmpSLE(a, b);
    case LaneOp::Below: return ir_.CreateICmpULT(a, b);
    case LaneOp::BelowOrEqual: return ir_.CreateICmpULE(a, b);
    default: llvm::report_fatal_error("Shark cannot lower an operation on integer lanes");
  }
}

// Integer.compress or expand. A chosen bit moves down by the number of zeros below it in the mask, and each round does
// one binary digit of that distance. To expand, the rounds run backwards.
llvm::Value* Lanes::moveBits(bool compresses, llvm::Value* value, llvm::Value* mask) {
  const unsigned bits = value->getType()->getScalarSizeInBits();
  llvm::SmallVector<std::pair<unsigned, llvm::Value*>> rounds;  // the distance, and the bits that move down by it
  llvm::Value* chosen = mask;
  llvm::Value* gaps = ir_.CreateShl(ir_.CreateNot(mask), 1);
  for (unsigned distance = 1; distance < bits; distance *= 2) {
    llvm::Value* parity = gaps;
    for (unsigned span = 1; span < bits; span *= 2) parity = ir_.CreateXor(parity, ir_.CreateShl(parity, span));
    llvm::Value* moving = rounds.emplace_back(distance, ir_.CreateAnd(chosen, parity)).second;
    chosen = ir_.CreateOr(ir_.CreateXor(chosen, moving), ir_.CreateLShr(moving, distance));
    gaps = ir_.CreateAnd(gaps, ir_.CreateNot(parity));
  }
  if (compresses) {
    value = ir_.CreateAnd(value, mask);
    for (const auto& [distance, moving] : rounds) {
      llvm::Value* moved = ir_.CreateAnd(value, moving);
      value = ir_.CreateOr(ir_.CreateXor(value, moved), ir_.CreateLShr(moved, distance));
    }
    return value;
  }
  for (const auto& [distance, moving] : llvm::reverse(rounds))
    value = ir_.CreateXor(value, ir_.CreateAnd(ir_.CreateXor(value, ir_.CreateShl(value, distance)), moving));
  return ir_.CreateAnd(value, mask);
}

// LLVM would silently pass a wider vector in halves.
llvm::Value* Lanes::call(llvm::Value* function, llvm::Value* a, llvm::Value* b) {
  llvm::Type* type = a->getType();
  const unsigned bits = countOf(type) * type->getScalarSizeInBits();
  if (bits > 128 && !isX86With(bits == 256 ? "+avx" : "+avx512f"))
    ir_.getContext().emitError("the processor has no register for a function's vector");
  llvm::CallInst* result = ir_.CreateCall(llvm::FunctionType::get(type, {type, type}, false), function, {a, b});
  result->setDoesNotAccessMemory();
  result->setDoesNotThrow();
  result->addFnAttr(llvm::Attribute::WillReturn);
  return result;
}

llvm::Value* Lanes::convert(llvm::Value* vector, llvm::Type* to) {
  return exactly({vector}, [&](Operands lanes) {
    return castNumber(ir_, lanes[0], lanes[0]->getType()->getWithNewType(to->getScalarType()));
  });
}

llvm::Value* Lanes::reduce(LaneOp op, llvm::Value* vector, bool inAnyOrder) {
  llvm::Type* lane = vector->getType()->getScalarType();
  if (lane->isIntegerTy()) {
    switch (op) {
      case LaneOp::Add: return ir_.CreateAddReduce(vector);
      case LaneOp::Multiply: return ir_.CreateMulReduce(vector);
      case LaneOp::Min: return ir_.CreateIntMinReduce(vector, true);
      case LaneOp::Max: return ir_.CreateIntMaxReduce(vector, true);
      case LaneOp::And: return ir_.CreateAndReduce(vector);
      case LaneOp::Or: return ir_.CreateOrReduce(vector);
      default: return ir_.CreateXorReduce(vector);
    }
  }
  if (inAnyOrder || op == LaneOp::Min || op == LaneOp::Max) {
    for (unsigned half = countOf(vector) / 2; half > 0; half /= 2)
      vector = compute(op, {slice(vector, 0, half), slice(vector, static_cast<int>(half), half)});
  }
  llvm::Value* result = ir_.CreateExtractElement(vector, uint64_t{0});
  for (unsigned i = 1; i < countOf(vector); i++) result = compute(op, {result, ir_.CreateExtractElement(vector, i)});
  // A sum starts from positive zero.
  return op == LaneOp::Add ? ir_.CreateFAdd(result, llvm::ConstantFP::get(lane, 0)) : result;
}

}  // namespace thresher::shark
