// What differs between the C calling conventions that java.lang.foreign's linker serves. On any other target the
// library uses its own linker over libffi, if it has one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace thresher {

struct ForeignAbi {
  // This process's, or null.
  static const ForeignAbi* own();

  std::string_view multiarch;
  size_t integerRegisters;  // that take arguments
  size_t vectorBytes;       // that the library gives a floating-point register in a result buffer
  bool boxesFloats;         // a float in such a register must have ones in the upper half
  // The rest are in the library's numbers: its kind of storage that is the stack, and its indexes of integer registers.
  int8_t stackKind;
  std::optional<int32_t> vectorCountRegister;
  std::optional<int32_t> resultAddressRegister;  // if it is not that of the first argument
};

}  // namespace thresher
