// Java's arithmetic in LLVM's terms, with no poison: every operation here is defined for all its inputs.
#include "shark/backend/Lowering.h"
#include "shark/backend/Numbers.h"

namespace thresher::shark {

llvm::Value* Lowering::lowerArithmetic(const Node& node) {
  namespace Intrinsic = llvm::Intrinsic;
  llvm::Value* a = input(node, 0);
  llvm::Value* b = node.inputs.size() > 1 ? input(node, 1) : nullptr;
  const bool floating = isFloating(node.inputs[0]->type);
  const bool noWrap = node.noWrap;
  switch (node.op) {
    case Op::Add: return floating ? ir_.CreateFAdd(a, b) : ir_.CreateAdd(a, b, "", false, noWrap);
    case Op::Subtract: return floating ? ir_.CreateFSub(a, b) : ir_.CreateSub(a, b, "", false, noWrap);
    case Op::Multiply: return floating ? ir_.CreateFMul(a, b) : ir_.CreateMul(a, b, "", false, noWrap);
    case Op::Divide:
    case Op::Remainder: return floating ? ir_.CreateFDiv(a, b) : lowerDivision(node, a, b);
    case Op::DivideUnsigned: return ir_.CreateUDiv(a, b);
    case Op::RemainderUnsigned: return ir_.CreateURem(a, b);
    case Op::Negate: return floating ? ir_.CreateFNeg(a) : ir_.CreateNeg(a);
    case Op::And: return ir_.CreateAnd(a, b);
    case Op::Or: return ir_.CreateOr(a, b);
    case Op::Xor: return ir_.CreateXor(a, b);
    case Op::ShiftLeft: return ir_.CreateShl(a, b);
    case Op::ShiftRight: return ir_.CreateAShr(a, b);
    case Op::ShiftUnsigned: return ir_.CreateLShr(a, b);
    case Op::Convert: return widen(castNumber(ir_, a, typeFor(node.converted)), node.converted);
    case Op::Reinterpret: return fromSlot(toSlot(a), typeFor(node.type));
    case Op::ThreeWay: {
      using Predicate = llvm::CmpInst::Predicate;
      const Predicate above =
          floating ? (node.unordered > 0 ? Predicate::FCMP_UGT : Predicate::FCMP_OGT) : Predicate::ICMP_SGT;
      const Predicate below =
          floating ? (node.unordered < 0 ? Predicate::FCMP_ULT : Predicate::FCMP_OLT) : Predicate::ICMP_SLT;
      llvm::Value* isAbove = ir_.CreateZExt(ir_.CreateCmp(above, a, b), ir_.getInt32Ty());
      return ir_.CreateSub(isAbove, ir_.CreateZExt(ir_.CreateCmp(below, a, b), ir_.getInt32Ty()));
    }
    case Op::Equal:
      if (a->getType() == pointer_) return compareAddresses(a, b);
      return floating ? ir_.CreateFCmpOEQ(a, b) : ir_.CreateICmpEQ(a, b);
    case Op::Less: return floating ? ir_.CreateFCmpOLT(a, b) : ir_.CreateICmpSLT(a, b);
    case Op::LessOrEqual: return ir_.CreateFCmpOLE(a, b);
    case Op::Below: return ir_.CreateICmpULT(a, b);
    case Op::Select: return ir_.CreateSelect(a, b, input(node, 2));
    case Op::Abs:
      return floating ? ir_.CreateUnaryIntrinsic(Intrinsic::fabs, a)
                      : ir_.CreateBinaryIntrinsic(Intrinsic::abs, a, ir_.getFalse());
    case Op::Min: return floating ? floatingExtreme(ir_, true, a, b) : ir_.CreateBinaryIntrinsic(Intrinsic::smin, a, b);
    case Op::Max:
      return floating ? floatingExtreme(ir_, false, a, b) : ir_.CreateBinaryIntrinsic(Intrinsic::smax, a, b);
    case Op::MultiplyHigh:
    case Op::MultiplyHighUnsigned: {
      const auto widen = [&](llvm::Value* x) {
        return ir_.CreateIntCast(x, ir_.getInt128Ty(), node.op == Op::MultiplyHigh);
      };
      return ir_.CreateTrunc(ir_.CreateLShr(ir_.CreateMul(widen(a), widen(b)), 64), slot_);
    }
    case Op::Sqrt: return ir_.CreateUnaryIntrinsic(Intrinsic::sqrt, a);
    case Op::Floor: return ir_.CreateUnaryIntrinsic(Intrinsic::floor, a);
    case Op::Ceiling: return ir_.CreateUnaryIntrinsic(Intrinsic::ceil, a);
    case Op::Rint: return ir_.CreateUnaryIntrinsic(Intrinsic::rint, a);
    case Op::FusedMultiplyAdd: return ir_.CreateIntrinsic(Intrinsic::fma, {a->getType()}, {a, b, input(node, 2)});
    case Op::LeadingZeros: return ir_.CreateBinaryIntrinsic(Intrinsic::ctlz, a, ir_.getFalse());
    case Op::TrailingZeros: return ir_.CreateBinaryIntrinsic(Intrinsic::cttz, a, ir_.getFalse());
    case Op::BitCount: return ir_.CreateUnaryIntrinsic(Intrinsic::ctpop, a);
    case Op::ReverseBits: return ir_.CreateUnaryIntrinsic(Intrinsic::bitreverse, a);
    case Op::ReverseBytes: return ir_.CreateUnaryIntrinsic(Intrinsic::bswap, a);
    case Op::CompressBits:
    case Op::ExpandBits: return moveBits(ir_, machine_, node.op == Op::CompressBits, a, b);
    default: llvm::report_fatal_error("Shark cannot lower an arithmetic operation");
  }
}

// The least value divided by -1 overflows, and traps on some processors.
llvm::Value* Lowering::lowerDivision(const Node& node, llvm::Value* dividend, llvm::Value* divisor) {
  const bool divides = node.op == Op::Divide;
  const auto usually = [&] { return divides ? ir_.CreateSDiv(dividend, divisor) : ir_.CreateSRem(dividend, divisor); };
  if (node.inputs[1]->isConstant() && !node.inputs[1]->isConstant(-1)) return usually();
  return unlessRare(ir_.CreateICmpNE(divisor, llvm::Constant::getAllOnesValue(divisor->getType())), usually, [&] {
    return divides ? ir_.CreateNeg(dividend) : llvm::Constant::getNullValue(divisor->getType());
  });
}

llvm::Value* Lowering::widen(llvm::Value* value, BasicType from) {
  if (typeOf(from) != Type::Int) return value;
  return ir_.CreateIntCast(value, ir_.getInt32Ty(), from == BasicType::Byte || from == BasicType::Short);
}

}  // namespace thresher::shark
