#include "shark/backend/Numbers.h"

#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/MCSubtargetInfo.h>

#include <cmath>

namespace thresher::shark {
namespace {

// As java::withStickyBit.
llvm::Value* withStickyBit(llvm::IRBuilder<>& ir, llvm::Value* value) {
  constexpr uint64_t low = 0x7ff;
  const auto number = [&](uint64_t bits) { return llvm::ConstantInt::get(value->getType(), bits); };
  llvm::Value* fits = ir.CreateIsNull(ir.CreateLShr(ir.CreateAdd(value, number(uint64_t{1} << 53)), 54));
  llvm::Value* carried = ir.CreateAdd(ir.CreateAnd(value, low), number(low));
  return ir.CreateSelect(fits, value, ir.CreateAnd(ir.CreateOr(value, carried), ~low));
}

// Most targets would expand LLVM's own intrinsic lane by lane.
llvm::Value* saturateLanes(llvm::IRBuilder<>& ir, llvm::Value* value, llvm::Type* to) {
  const unsigned bits = to->getScalarSizeInBits();
  const double limit = std::ldexp(1, static_cast<int>(bits - 1));
  const auto floating = [&](double number) { return llvm::ConstantFP::get(value->getType(), number); };
  const auto integer = [&](const llvm::APInt& number) { return llvm::ConstantInt::get(to, number); };
  llvm::Value* result = ir.CreateFPToSI(value, to);
  result =
      ir.CreateSelect(ir.CreateFCmpOGE(value, floating(limit)), integer(llvm::APInt::getSignedMaxValue(bits)), result);
  result =
      ir.CreateSelect(ir.CreateFCmpOLE(value, floating(-limit)), integer(llvm::APInt::getSignedMinValue(bits)), result);
  return ir.CreateSelect(ir.CreateFCmpUNO(value, value), llvm::Constant::getNullValue(to), result);
}

// To be compressed, a bit of the mask goes right by the number of zeros below it. It does so in steps of 1, 2, 4 and so
// on, by the binary digits of that number. Gives for each step the bits that take it, where they stand before it.
llvm::SmallVector<llvm::Value*> stepsToCompress(llvm::IRBuilder<>& ir, llvm::Value* mask) {
  const unsigned width = mask->getType()->getIntegerBitWidth();
  llvm::SmallVector<llvm::Value*> steps;
  llvm::Value* marks = ir.CreateShl(ir.CreateNot(mask), 1);  // above each zero, then each second one, and so on
  for (unsigned distance = 1; distance < width; distance *= 2) {
    llvm::Value* parity = marks;  // of those at or below each place
    for (unsigned span = 1; span < width; span *= 2) parity = ir.CreateXor(parity, ir.CreateShl(parity, span));
    llvm::Value* moving = steps.emplace_back(ir.CreateAnd(mask, parity));
    mask = ir.CreateOr(ir.CreateXor(mask, moving), ir.CreateLShr(moving, distance));
    marks = ir.CreateAnd(marks, ir.CreateNot(parity));
  }
  return steps;
}

}  // namespace

bool isX86With(const llvm::TargetMachine& machine, llvm::StringRef features) {
  return machine.getTargetTriple().isX86() && machine.getMCSubtargetInfo()->checkFeatures(features);
}

llvm::Value* moveBits(llvm::IRBuilder<>& ir, const llvm::TargetMachine& machine, bool compresses, llvm::Value* value,
                      llvm::Value* mask) {
  namespace Intrinsic = llvm::Intrinsic;
  const unsigned width = value->getType()->getIntegerBitWidth();
  if (isX86With(machine, "+bmi2") && width <= machine.getPointerSizeInBits(0)) {
    const auto extract = width == 64 ? Intrinsic::x86_bmi_pext_64 : Intrinsic::x86_bmi_pext_32;
    const auto deposit = width == 64 ? Intrinsic::x86_bmi_pdep_64 : Intrinsic::x86_bmi_pdep_32;
    return ir.CreateIntrinsic(value->getType(), compresses ? extract : deposit, {value, mask});
  }
  const llvm::SmallVector<llvm::Value*> steps = stepsToCompress(ir, mask);
  if (compresses) {
    value = ir.CreateAnd(value, mask);
    for (size_t i = 0; i < steps.size(); i++) {
      llvm::Value* moving = ir.CreateAnd(value, steps[i]);
      value = ir.CreateOr(ir.CreateXor(value, moving), ir.CreateLShr(moving, uint64_t{1} << i));
    }
    return value;
  }
  for (size_t i = steps.size(); i-- > 0;) {
    llvm::Value* changed = ir.CreateXor(value, ir.CreateShl(value, uint64_t{1} << i));
    value = ir.CreateXor(value, ir.CreateAnd(changed, steps[i]));
  }
  return ir.CreateAnd(value, mask);
}

// For ARM, LLVM expands its intrinsic of doubles into 64-bit integers, too late to split them. That of
// floats goes to the vector unit, which takes subnormal numbers for zero.
llvm::Value* floatingExtreme(llvm::IRBuilder<>& ir, bool least, llvm::Value* a, llvm::Value* b) {
  llvm::Type* type = a->getType();
  if (ir.GetInsertBlock()->getModule()->getDataLayout().isLegalInteger(64))
    return ir.CreateBinaryIntrinsic(least ? llvm::Intrinsic::minimum : llvm::Intrinsic::maximum, a, b);
  // Equal values differ at most in the sign of zero.
  llvm::Type* integers = type->getWithNewType(ir.getIntNTy(type->getScalarSizeInBits()));
  llvm::Value* first = ir.CreateBitCast(a, integers);
  llvm::Value* bits =
      ir.CreateBinOp(least ? llvm::Instruction::Or : llvm::Instruction::And, first, ir.CreateBitCast(b, integers));
  llvm::Value* takesFirst =
      ir.CreateOr(least ? ir.CreateFCmpOLT(a, b) : ir.CreateFCmpOGT(a, b), ir.CreateFCmpUNO(a, a));
  return ir.CreateSelect(ir.CreateFCmpOEQ(a, b), ir.CreateBitCast(bits, type), ir.CreateSelect(takesFirst, a, b));
}

llvm::Value* castNumber(llvm::IRBuilder<>& ir, llvm::Value* value, llvm::Type* to) {
  llvm::Type* from = value->getType();
  if (from->isIntOrIntVectorTy()) {
    if (to->isIntOrIntVectorTy()) return ir.CreateSExtOrTrunc(value, to);
    return ir.CreateSIToFP(
        from->isIntOrIntVectorTy(64) && to->getScalarType()->isFloatTy() ? withStickyBit(ir, value) : value, to);
  }
  if (to->isFPOrFPVectorTy()) return ir.CreateFPCast(value, to);
  llvm::Type* whole = to->getScalarSizeInBits() < 32 ? to->getWithNewBitWidth(32) : to;
  return ir.CreateTrunc(to->isVectorTy() ? saturateLanes(ir, value, whole)
                                         : ir.CreateIntrinsic(llvm::Intrinsic::fptosi_sat, {whole, from}, {value}),
                        to);
}

}  // namespace thresher::shark
