// The table of operations. The printer, the encoder, the verifier and the passes all read their answers from it.
//
// A letter stands for the types that a result or an operand may have:
//
//   -  none          b  Bool          i  Int             l  Long             f  Float or Double
//   n  Int or Long   k  n or Bool     N  n or f          r  Reference        a  Address
//   P  r or a        p  Proof         v  a vector        s  N, P or Bool     x  s or v
//   ?  x or none     t  the result's  =  the first operand's                 m  what `stored` holds
//
//   o  a Reference that is proven not to be null, and to be of the node's `holder` and `elements`
//   q  a Reference whose facts the operation uses
//   c  as o if the node is `onReceiver`, and otherwise as s
//   M  the mask for the result's type
//   *  any number of the letter before
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

namespace thresher::shark {

enum class Op : uint8_t {
#define OPERATION(name, ...) name,
#include "shark/ir/Operations.def"
#undef OPERATION
};

// Which part of the back end lowers it. The Proof group makes no code.
enum class Group : uint8_t { Value, Proof, Arithmetic, Memory, Object, Call, Snippet, Vector, Control };

// The first four are removed when nothing uses them, unless they order memory.
enum class Nature : uint8_t {
  Floating,    // belongs to no block
  Pure,        // may stand wherever its operands are available
  Costly,      // the same, but is moved only to where it would have run anyway
  Pinned,      // stays where it is
  Fixed,       // stays where it is, used or not
  Terminator,  // ends a block
};

// On the node's `alias`, but for Any: all memory may change across it.
enum class Effect : uint8_t { None, Reads, Writes, Any };

// How control may leave the compiled code there.
enum class Exit : uint8_t {
  Never,
  Optional,   // by its state, if it has one
  Fallible,   // by its state if it has one, and otherwise by unwinding
  ByState,    // to the interpreter
  Unwinding,  // to the caller
};

enum class Attribute : uint8_t {
#define ATTRIBUTE(type, name, initial) name,
#include "shark/ir/Attributes.def"
#undef ATTRIBUTE
};

inline constexpr std::array attributeNames{
#define ATTRIBUTE(type, name, initial) std::string_view(#name),
#include "shark/ir/Attributes.def"
#undef ATTRIBUTE
};
static_assert(attributeNames.size() <= 64);

// One bit for each of the names, which are separated by spaces. An unknown name does not compile.
consteval uint64_t attributeSet(std::string_view names) {
  if (names.empty()) return 0;
  const std::string_view first = names.substr(0, names.find(' '));
  size_t index = 0;
  while (attributeNames.at(index) != first) index++;
  return uint64_t{1} << index | attributeSet(names.substr(std::min(first.size() + 1, names.size())));
}

struct OperationInfo {
  std::string_view name;
  Group group;
  Nature nature;
  char result;
  std::string_view operands;
  Effect effect;
  Exit exit;
  uint64_t attributes;

  [[nodiscard]] constexpr bool has(Attribute attribute) const {
    return (attributes >> static_cast<unsigned>(attribute) & 1) != 0;
  }
  [[nodiscard]] constexpr bool takes(size_t count) const {
    return operands.ends_with('*') ? count + 2 >= operands.size() : count == operands.size();
  }
  [[nodiscard]] constexpr char operand(size_t index) const {
    return operands[operands.ends_with('*') ? std::min(index, operands.size() - 2) : index];
  }
};

inline constexpr std::array operationTable{
#define OPERATION(name, group, nature, result, operands, effect, exit, attributes) \
  OperationInfo{#name,    Group::group,   Nature::nature, result,                  \
                operands, Effect::effect, Exit::exit,     attributeSet(attributes)},
#include "shark/ir/Operations.def"
#undef OPERATION
};

constexpr const OperationInfo& infoOf(Op op) { return operationTable[static_cast<size_t>(op)]; }

}  // namespace thresher::shark
