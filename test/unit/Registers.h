// Keeps addresses in floating-point or vector registers and nowhere else, as compiled code may, with no assembly.
// An integer times the least denormal has that integer as its bits, so arithmetic alone makes a number an address.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "vm/support/FunctionRef.h"

namespace thresher::test {

// A vector has two doubles. Where the baseline processor has no vectors, it is two floating-point registers.
enum class Width : uint8_t { Scalar, Vector };

// As many as most calling conventions preserve.
constexpr size_t heldRegisters = 8;
using Numbers = std::array<double, 2 * heldRegisters>;

constexpr size_t heldNumbers(Width width) { return width == Width::Vector ? 2 * heldRegisters : heldRegisters; }

// Holds the first heldNumbers() of `numbers`, each times `scale`, across a call, and returns them as they were. They
// are then in the registers that a callee must preserve, if there are any.
Numbers holdAcross(Width width, Numbers numbers, double scale, FunctionRef<void()> call);

}  // namespace thresher::test
