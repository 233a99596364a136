// A verification type (JVMS 4.10.1.2) in one word. A class or an array is its name, so equal types are equal words.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "vm/support/Symbol.h"

namespace thresher::verifier {

class Type {
 public:
  // A long or a double is followed by its own kind of second half.
  enum Simple : uint8_t { Top, Int, Float, Long, LongHalf, Double, DoubleHalf, Null, UninitializedThis };

  constexpr Type(Simple simple = Top) : bits_(uintptr_t{simple} << tagBits | simpleTag) {}
  // "java/lang/String" or "[I".
  explicit Type(const Symbol* name) : bits_(reinterpret_cast<uintptr_t>(name)) {}
  // The result of the `new` at `bci`.
  static Type uninitialized(uint32_t bci) { return Type(uintptr_t{bci} << tagBits | newTag); }
  // Of a primitive's descriptor.
  static constexpr Type of(char letter) {
    return letter == 'J' ? Long : letter == 'D' ? Double : letter == 'F' ? Float : Int;
  }

  bool operator==(const Type&) const = default;

  [[nodiscard]] bool isNamed() const { return (bits_ & tagMask) == 0; }
  [[nodiscard]] bool isArray() const { return isNamed() && name()->cString()[0] == '['; }
  [[nodiscard]] bool isNew() const { return (bits_ & tagMask) == newTag; }
  [[nodiscard]] bool isUninitialized() const { return isNew() || *this == UninitializedThis; }
  [[nodiscard]] bool isReference() const { return isNamed() || *this == Null || isUninitialized(); }
  [[nodiscard]] bool isWide() const { return *this == Long || *this == Double; }
  [[nodiscard]] bool isHalf() const { return *this == LongHalf || *this == DoubleHalf; }

  [[nodiscard]] const Symbol* name() const { return reinterpret_cast<const Symbol*>(bits_); }
  [[nodiscard]] uint32_t newBci() const { return static_cast<uint32_t>(bits_ >> tagBits); }
  [[nodiscard]] Type secondHalf() const { return *this == Long ? LongHalf : DoubleHalf; }
  // An array's component's descriptor.
  [[nodiscard]] std::string_view component() const { return name()->text().substr(1); }

  // As HotSpot's errors write it.
  [[nodiscard]] std::string describe() const;

 private:
  static constexpr unsigned tagBits = 2;
  static constexpr uintptr_t tagMask = 3, simpleTag = 1, newTag = 2;
  static_assert(alignof(Symbol) > tagMask);

  explicit constexpr Type(uintptr_t bits) : bits_(bits) {}

  uintptr_t bits_;
};

}  // namespace thresher::verifier
