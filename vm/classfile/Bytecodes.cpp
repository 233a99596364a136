#include "vm/classfile/Bytecodes.h"

#include <algorithm>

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
constexpr Bytecode offsetFrom(Bytecode first, int steps) {
  return static_cast<Bytecode>(static_cast<int>(first) + steps);
}

constexpr Encoding encodingOf(Bytecode bytecode) {
  const Operands operands = infoOf(bytecode).operands;
  Encoding encoding{bytecode == Bytecode::ldc_w ? Bytecode::ldc : bytecode,
                    static_cast<uint8_t>(operands == Operands::Switch ? 4 : fixedLength(operands))};
  for (const auto& [first, general] :
       {std::pair(Bytecode::iload_0, Bytecode::iload), std::pair(Bytecode::istore_0, Bytecode::istore)}) {
    constexpr int localsNamed = 4;
    constexpr int types = 5;
    if (const int position = distance(first, bytecode); position >= 0 && position < types * localsNamed) {
      encoding.bytecode = offsetFrom(general, position / localsNamed);
      encoding.index = static_cast<uint8_t>(position % localsNamed);
    }
  }
  using enum Operands;
  if (operands == Constant) encoding.indexShift = 0;
  if (operands == Local || operands == Constant8 || operands == Increment) encoding.indexShift = 8;
  if (operands == Byte || operands == Short || operands == Branch) encoding.valueFactor = 1 << 16;
  if (operands == Increment) encoding.valueFactor = 1 << 24;
  encoding.valueShift = operands == Short || operands == Branch ? 16 : 24;
  return encoding;
}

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

constinit const std::array<Encoding, bytecodeTable.size()> Instruction::encodings = [] {
  std::array<Encoding, bytecodeTable.size()> all{};
  for (size_t i = 0; i < all.size(); i++) all[i] = encodingOf(static_cast<Bytecode>(i));
  return all;
}();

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

void Instruction::decodeLong(Bytes code) {
  const uint32_t bci = bci_;
  const uint8_t* at = &code[bci];
  switch (infoOf(bytecode_).operands) {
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
    default: break;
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
