// A class file's constant pool, in nine bytes for each constant. The file's own encoding is not kept: it is over half
// of most files, and `encode` gives it back exactly.
#pragma once

#include <cstdint>
#include <vector>

#include "vm/support/FixedArray.h"
#include "vm/support/Symbol.h"

namespace thresher {

enum class ConstantTag : uint8_t {
  Invalid = 0,
  Utf8 = 1,
  Integer = 3,
  Float,
  Long,
  Double,
  Class,
  String,
  Fieldref,
  Methodref,
  InterfaceMethodref,
  NameAndType,
  MethodHandle = 15,
  MethodType,
  Dynamic,
  InvokeDynamic,
  Module,
  Package
};

// What a method handle does with its member (JVMS 5.4.3.5).
enum class RefKind : uint8_t {
  GetField = 1,
  GetStatic,
  PutField,
  PutStatic,
  InvokeVirtual,
  InvokeStatic,
  InvokeSpecial,
  NewInvokeSpecial,
  InvokeInterface
};

struct Constant {
  ConstantTag tag = ConstantTag::Invalid;
  // The entry's operands in file order: indices, a MethodHandle's kind, a Dynamic's bootstrap method.
  uint16_t first = 0;
  uint16_t second = 0;
  union {
    uint64_t bits = 0;     // Integer, Float, Long and Double, as a Slot
    const Symbol* symbol;  // Utf8; also the text that a Class, String or MethodType names
  };
};

struct NameAndType {
  const Symbol* name;
  const Symbol* descriptor;
};

class Constants {
 public:
  [[nodiscard]] size_t size() const { return tags_.size(); }

  Constant operator[](size_t index) const {
    Constant constant{tags_[index]};
    const Word& word = words_[index];
    if (constant.tag == ConstantTag::Utf8) {
      constant.symbol = word.symbol;
    } else if (isNumber(constant.tag)) {
      constant.bits = word.bits;
    } else {
      constant.first = word.operands.first;
      constant.second = word.operands.second;
      if (namesText(constant.tag)) constant.symbol = textAt(constant.first);
    }
    return constant;
  }

  // These are quicker, where the constant's kind is known.
  [[nodiscard]] ConstantTag tagAt(size_t index) const { return tags_[index]; }
  [[nodiscard]] const Symbol* textAt(size_t utf8) const { return words_[utf8].symbol; }
  [[nodiscard]] NameAndType nameAndTypeOf(size_t member) const {
    const Operands& pair = words_[words_[member].operands.second].operands;
    return {textAt(pair.first), textAt(pair.second)};
  }

  // The constants that resolve to something (JVMS 5.4.3) are numbered from 0.
  [[nodiscard]] size_t resolvableCount() const { return resolvableCount_; }
  [[nodiscard]] size_t ordinalOf(size_t resolvable) const { return words_[resolvable].operands.ordinal; }

  // Appends the pool as the file had it, without its count.
  void encode(std::vector<uint8_t>& out) const;

 private:
  friend class Parsing;

  struct Operands {
    uint16_t first;
    uint16_t second;
    uint16_t ordinal;
  };
  union Word {
    Operands operands;
    uint64_t bits;
    const Symbol* symbol;
  };

  static bool isNumber(ConstantTag tag) { return tag >= ConstantTag::Integer && tag <= ConstantTag::Double; }
  static bool namesText(ConstantTag tag) {
    return tag == ConstantTag::Class || tag == ConstantTag::String || tag == ConstantTag::MethodType;
  }

  FixedArray<ConstantTag> tags_;
  FixedArray<Word> words_;
  uint16_t resolvableCount_ = 0;
};

}  // namespace thresher
