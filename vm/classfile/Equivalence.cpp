#include "vm/classfile/Equivalence.h"

#include <algorithm>
#include <map>

#include "vm/classfile/Bytecodes.h"

namespace thresher {
namespace {

class Comparison {
 public:
  Comparison(const ClassFile& one, const ClassFile& other) : one_(one), other_(other) {}

  bool sameConstant(uint16_t a, uint16_t b, int depth = 0) {
    constexpr int deepest = 16;  // a dynamic constant may be among its own arguments
    if (one_.tagAt(a) != other_.tagAt(b) || depth > deepest) return false;
    if (one_.tagAt(a) == ConstantTag::Invalid) return a == b;
    if (const auto found = known_.find({a, b}); found != known_.end()) return found->second;
    return known_[{a, b}] = sameContents(one_.constants[a], other_.constants[b], depth + 1);
  }

  bool sameCode(Bytes one, Bytes other) {
    if (one.size() != other.size()) return false;
    for (uint32_t bci = 0; bci < one.size();) {
      const uint32_t length = Instruction::checkedLength(one, bci);
      if (length == 0 || one[bci] != other[bci]) return false;
      const size_t indexBytes = indexBytesOf(static_cast<Bytecode>(one[bci]));
      if (indexBytes != 0 && !sameConstant(Instruction(one, bci).index(), Instruction(other, bci).index()))
        return false;
      const size_t rest = bci + 1 + indexBytes;
      bci += length;
      if (!std::equal(one.begin() + rest, one.begin() + bci, other.begin() + rest)) return false;
    }
    return true;
  }

 private:
  static size_t indexBytesOf(Bytecode bytecode) {
    switch (infoOf(bytecode).operands) {
      case Operands::Constant8: return 1;
      case Operands::Constant:
      case Operands::LongConstant:
      case Operands::Dimensions: return 2;
      default: return 0;
    }
  }

  bool sameContents(const Constant& a, const Constant& b, int depth) {
    const auto same = [&](uint16_t x, uint16_t y) { return sameConstant(x, y, depth); };
    switch (a.tag) {
      case ConstantTag::Integer:
      case ConstantTag::Float:
      case ConstantTag::Long:
      case ConstantTag::Double: return a.bits == b.bits;
      case ConstantTag::Utf8:
      case ConstantTag::Class:
      case ConstantTag::String:
      case ConstantTag::MethodType: return a.symbol == b.symbol;
      case ConstantTag::MethodHandle: return a.first == b.first && same(a.second, b.second);
      case ConstantTag::Dynamic:
      case ConstantTag::InvokeDynamic: {
        const BootstrapMethod& x = one_.bootstrapMethods[a.first];
        const BootstrapMethod& y = other_.bootstrapMethods[b.first];
        return same(a.second, b.second) && same(x.handle, y.handle) &&
               std::ranges::equal(x.arguments, y.arguments, same);
      }
      default: return same(a.first, b.first) && same(a.second, b.second);
    }
  }

  const ClassFile& one_;
  const ClassFile& other_;
  std::map<std::pair<uint16_t, uint16_t>, bool> known_;
};

}  // namespace

bool areEquivalent(const ClassFile& oneFile, const MethodInfo& one, const ClassFile& otherFile,
                   const MethodInfo& other) {
  Comparison comparison(oneFile, otherFile);
  const auto sameHandler = [&](const ExceptionHandler& a, const ExceptionHandler& b) {
    return a.start == b.start && a.end == b.end && a.handler == b.handler &&
           comparison.sameConstant(a.catchType, b.catchType);
  };
  // A native method has no bytecode, and stays bound.
  if (one.code.empty()) return other.code.empty();
  return one.maxLocals == other.maxLocals && one.hints == other.hints &&
         std::ranges::equal(one.handlers, other.handlers, sameHandler) && comparison.sameCode(one.code, other.code);
}

}  // namespace thresher
