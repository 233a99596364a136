#include "vm/classfile/Bytecodes.h"

namespace thresher {
namespace {

constexpr uint32_t fixedLength(Operands operands) {
  switch (operands) {
    case Operands::None: return 1;
    case Operands::Byte:
    case Operands::Local:
    case Operands::Constant8: return 2;
    case Operands::Dimensions:
    case Operands::Wide: return 4;
    case Operands::LongConstant:
    case Operands::LongBranch: return 5;
    default: return 3;
  }
}

int32_t readS32(const uint8_t* at) { return static_cast<int32_t>(readU32(at)); }
uint32_t switchOperands(uint32_t bci) { return static_cast<uint32_t>(alignUp(bci + 1, 4)); }
Bytecode offsetFrom(Bytecode first, int steps) { return static_cast<Bytecode>(static_cast<int>(first) + steps); }

// In 64 bits, so that no count in the file overflows it. 0 if malformed.
int64_t switchLength(Bytes code, uint32_t bci) {
  const uint32_t start = switchOperands(bci);
  const bool table = static_cast<Bytecode>(code[bci]) == Bytecode::tableswitch;
  const uint32_t header = table ? 12 : 8;
  if (start + header > code.size()) return 0;
  const int64_t first = readS32(&code[start + 4]);
  const int64_t count = table ? readS32(&code[start + 8]) - first + 1 : first;
  if (count < (table ? 1 : 0)) return 0;
  return start + header + (count * (table ? 4 : 8)) - bci;
}

}  // namespace

uint32_t Instruction::checkedLength(Bytes code, uint32_t bci) {
  if (bci >= code.size() || code[bci] >= bytecodeTable.size()) return 0;
  const Operands operands = bytecodeTable[code[bci]].operands;
  int64_t length = fixedLength(operands);
  if (operands == Operands::Switch) length = switchLength(code, bci);
  if (operands == Operands::Wide) {
    if (bci + 1 == code.size() || code[bci + 1] >= bytecodeTable.size()) return 0;
    const Operands widened = bytecodeTable[code[bci + 1]].operands;
    if (widened != Operands::Local && widened != Operands::Increment) return 0;
    length = int64_t{2} * fixedLength(widened);
  }
  return bci + length <= static_cast<int64_t>(code.size()) ? static_cast<uint32_t>(length) : 0;
}

Instruction::Instruction(Bytes code, uint32_t bci) : bci_(bci), bytecode_(static_cast<Bytecode>(code[bci])) {
  const uint8_t* at = &code[bci];
  const Operands operands = infoOf(bytecode_).operands;
  next_ = bci + fixedLength(operands);
  switch (operands) {
    case Operands::None:
      if (inRange(bytecode_, Bytecode::iload_0, Bytecode::aload_3)) {
        const int position = distance(Bytecode::iload_0, bytecode_);
        index_ = static_cast<uint16_t>(position % 4);
        bytecode_ = offsetFrom(Bytecode::iload, position / 4);
      } else if (inRange(bytecode_, Bytecode::istore_0, Bytecode::astore_3)) {
        const int position = distance(Bytecode::istore_0, bytecode_);
        index_ = static_cast<uint16_t>(position % 4);
        bytecode_ = offsetFrom(Bytecode::istore, position / 4);
      }
      break;
    case Operands::Byte: value_ = static_cast<int8_t>(at[1]); break;
    case Operands::Short:
    case Operands::Branch: value_ = static_cast<int16_t>(readU16(at + 1)); break;
    case Operands::Local:
    case Operands::Constant8: index_ = at[1]; break;
    case Operands::Increment:
      index_ = at[1];
      value_ = static_cast<int8_t>(at[2]);
      break;
    case Operands::Constant:
      index_ = readU16(at + 1);
      if (bytecode_ == Bytecode::ldc_w) bytecode_ = Bytecode::ldc;
      break;
    case Operands::LongConstant:
    case Operands::Dimensions:
      index_ = readU16(at + 1);
      value_ = at[3];
      break;
    case Operands::LongBranch:
      value_ = readS32(at + 1);
      bytecode_ = bytecode_ == Bytecode::goto_w ? Bytecode::goto_ : Bytecode::jsr;
      break;
    case Operands::Switch:
      next_ = bci + static_cast<uint32_t>(switchLength(code, bci));
      value_ = readS32(&code[switchOperands(bci)]);
      cases_ = &code[switchOperands(bci) + 4];
      caseCount_ = bytecode_ == Bytecode::tableswitch ? readU32(cases_ + 4) - readU32(cases_) + 1 : readU32(cases_);
      break;
    case Operands::Wide:
      bytecode_ = static_cast<Bytecode>(at[1]);
      index_ = readU16(at + 2);
      if (bytecode_ == Bytecode::iinc) {
        value_ = static_cast<int16_t>(readU16(at + 4));
        next_ += 2;
      }
      break;
  }
}

int32_t Instruction::caseKey(uint32_t which) const {
  if (bytecode_ == Bytecode::tableswitch) return static_cast<int32_t>(readU32(cases_) + which);
  return readS32(cases_ + 4 + (size_t{8} * which));
}

uint32_t Instruction::caseTarget(uint32_t which) const {
  const size_t stride = bytecode_ == Bytecode::tableswitch ? 4 : 8;
  return bci_ + readU32(cases_ + 8 + (stride * which));
}

}  // namespace thresher
