// Decoding of bytecode. Everything but Instruction::checkedLength assumes code that has been verified.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

#include "vm/classfile/ClassFile.h"
#include "vm/support/Bits.h"

namespace thresher {

enum class Bytecode : uint8_t {
#define BYTECODE(name, code, operands, pops, pushes) name = (code),
#include "vm/classfile/Bytecodes.def"
#undef BYTECODE
};

enum class Operands : uint8_t {
  None,
  Byte,
  Short,
  Local,
  Increment,
  Constant8,
  Constant,
  LongConstant,
  Dimensions,
  Branch,
  LongBranch,
  Switch,
  Wide
};

struct BytecodeInfo {
  std::string_view name;
  Operands operands;
  std::string_view pops;
  std::string_view pushes;
};

inline constexpr std::array bytecodeTable{
#define BYTECODE(name, code, operands, pops, pushes) BytecodeInfo{#name, Operands::operands, pops, pushes},
#include "vm/classfile/Bytecodes.def"
#undef BYTECODE
};

constexpr const BytecodeInfo& infoOf(Bytecode bytecode) { return bytecodeTable[static_cast<size_t>(bytecode)]; }
constexpr bool inRange(Bytecode bytecode, Bytecode first, Bytecode last) {
  return bytecode >= first && bytecode <= last;
}
// The position of `bytecode` in the family that starts with `first`.
constexpr int distance(Bytecode first, Bytecode bytecode) {
  return static_cast<int>(bytecode) - static_cast<int>(first);
}
// The descriptor letter of what an array load or store moves. B stands for boolean too.
constexpr char elementLetterOf(Bytecode bytecode) {
  return "IJFDLBCS"[distance(bytecode >= Bytecode::iastore ? Bytecode::iastore : Bytecode::iaload, bytecode)];
}

// How to get an instruction's operands from the two bytes after its opcode.
struct Encoding {
  Bytecode bytecode;
  uint8_t length;  // over 3 if that is not enough
  uint8_t index = 0;
  uint8_t indexShift = 16;
  uint8_t valueShift = 0;
  uint32_t valueFactor = 0;  // brings the value to the top of a word
};

// One instruction, with the variety of its encodings removed: `wide iload 1` and `iload_1` are both an iload of
// local 1; ldc_w is ldc, goto_w is goto, jsr_w is jsr.
class Instruction {
 public:
  Instruction(Bytes code, uint32_t bci);

  // The length of the instruction at `bci`, or 0 if it is not an instruction or does not fit in `code`.
  static uint32_t checkedLength(Bytes code, uint32_t bci);

  [[nodiscard]] Bytecode bytecode() const { return bytecode_; }
  [[nodiscard]] uint32_t bci() const { return bci_; }
  [[nodiscard]] uint32_t next() const { return next_; }
  // The local, or the constant-pool entry.
  [[nodiscard]] uint16_t index() const { return index_; }
  // What bipush and sipush push and iinc adds, newarray's type, multianewarray's dimensions, invokeinterface's count.
  [[nodiscard]] int32_t value() const { return value_; }
  // Of a branch; a switch's default.
  [[nodiscard]] uint32_t target() const { return bci_ + static_cast<uint32_t>(value_); }

  [[nodiscard]] uint32_t caseCount() const { return caseCount_; }
  [[nodiscard]] int32_t caseKey(uint32_t which) const;
  [[nodiscard]] uint32_t caseTarget(uint32_t which) const;

  [[nodiscard]] bool isConditionalBranch() const {
    return inRange(bytecode_, Bytecode::ifeq, Bytecode::if_acmpne) ||
           inRange(bytecode_, Bytecode::ifnull, Bytecode::ifnonnull);
  }
  [[nodiscard]] bool isSwitch() const { return inRange(bytecode_, Bytecode::tableswitch, Bytecode::lookupswitch); }
  [[nodiscard]] bool isInvoke() const { return inRange(bytecode_, Bytecode::invokevirtual, Bytecode::invokedynamic); }
  // Whether control can go straight on to next(). After a jsr it does so only through a ret.
  [[nodiscard]] bool fallsThrough() const {
    return !inRange(bytecode_, Bytecode::goto_, Bytecode::return_) && bytecode_ != Bytecode::athrow;
  }

  // Calls `visit` with each bci that a branch, jsr or switch names.
  template <class Visit>
  void forEachTarget(Visit visit) const {
    if (infoOf(bytecode_).operands != Operands::Branch && !isSwitch()) return;
    for (uint32_t i = 0; i < caseCount_; i++) visit(caseTarget(i));
    visit(target());
  }

 private:
  static const std::array<Encoding, bytecodeTable.size()> encodings;

  void decodeLong(Bytes code);

  const uint8_t* cases_ = nullptr;
  uint32_t bci_;
  uint32_t next_;
  int32_t value_ = 0;
  uint32_t caseCount_ = 0;
  uint16_t index_ = 0;
  Bytecode bytecode_;
};

// Which instruction comes next is hard to predict, so the common ones are decoded with no branch on their kind.
inline Instruction::Instruction(Bytes code, uint32_t bci) : bci_(bci) {
  const Encoding& encoding = encodings[code[bci]];
  bytecode_ = encoding.bytecode;
  next_ = bci + encoding.length;
  const size_t last = code.size() - 1;
  const uint32_t pair = code[std::min<size_t>(bci + 1, last)] << 8 | code[std::min<size_t>(bci + 2, last)];
  index_ = static_cast<uint16_t>((pair >> encoding.indexShift) | encoding.index);
  value_ = static_cast<int32_t>(static_cast<uint32_t>(pair * encoding.valueFactor)) >> encoding.valueShift;
  if (encoding.length > 3) decodeLong(code);
}

}  // namespace thresher
