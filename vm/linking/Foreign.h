// Calls between Java and C by java.lang.foreign. The library has already cut structures into words, and given each word
// a register or a place on the stack. A C function of plain words and doubles that the ABI passes in those same places
// can stand for the real one, and libffi and LLVM know how to call that.
//
// A downcall is a static native method, whose name spells its shape.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "vm/classfile/BasicType.h"

namespace thresher {

struct ForeignShape {
  static constexpr size_t mostResults = 8;

  // What a parameter of the Java side is. Registers and stack words are taken in order.
  enum Role : char {
    Function = 'f',
    ResultBuffer = 'r',   // the address for a result that comes in several registers
    ResultAddress = 'a',  // the same for one that comes in memory, where the ABI has a register just for that
    ErrorBuffer = 'e',    // the address for errno
    Integer = 'i',
    Vector = 'v',
    Single = 'w',  // a result that is a float in a Vector, if the ABI widens those
    Stack = 's',
    Offset = '+',       // into the array, or from the null, that the parameter before it is
    VectorCount = 'n',  // for a variadic function; the C compiler's side of the call supplies it
  };

  // One of the C function's: a Long or a Double.
  struct Argument {
    BasicType type;
    std::optional<size_t> parameter;  // none for a word that is passed only to reach a later one
  };

  // Nothing unless it is a downcall's.
  static std::optional<ForeignShape> named(std::string_view name);
  [[nodiscard]] std::string name() const;

  [[nodiscard]] std::vector<Argument> arguments() const;
  [[nodiscard]] std::optional<size_t> find(Role role) const;
  [[nodiscard]] bool hasOffset(size_t parameter) const { return parameters[parameter + 1] == Offset; }
  // Long, Double, or Void if there are not so many.
  [[nodiscard]] BasicType resultType(size_t index) const;
  // In the result buffer.
  [[nodiscard]] size_t offsetOfResult(size_t index) const;

  std::string parameters;
  std::string results;  // up to `mostResults`, each Integer, Vector or Single
  // If the ABI has an area for arguments: which word of it each Integer and Stack parameter is.
  std::vector<size_t> words;
};

}  // namespace thresher
