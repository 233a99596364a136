// What differs between the C calling conventions that java.lang.foreign's linker serves. On any other target the
// library uses its own linker over libffi, if it has one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace thresher {

struct ForeignAbi {
  // How a float lies in a floating-point register, seen as the bits of a double.
  enum class Floats : uint8_t {
    Low,
    Boxed,  // in the low half, under a half of ones
    High,
    Widened,  // as the double of the same value
  };

  // This process's, or null.
  static const ForeignAbi* own();

  std::string_view multiarch;
  size_t integerRegisters;  // that take arguments
  size_t vectorBytes;       // that the library gives a floating-point register in a result buffer
  Floats floats;
  // The rest are in the library's numbers: its kind of storage that is the stack, and its indexes of integer registers.
  int8_t stackKind;
  std::optional<int32_t> vectorCountRegister;
  std::optional<int32_t> resultAddressRegister;  // if it is not that of the first argument
  // Set if every argument, even one in a floating-point register, uses up words of one area. The area's first words
  // travel in the integer registers, from this one on.
  std::optional<int32_t> firstRegisterOfArea;
};

}  // namespace thresher
