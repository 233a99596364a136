// Keeps addresses in floating-point or vector registers and nowhere else, as compiled code may, with no assembly.
// An integer times the least denormal has that integer as its bits, so arithmetic alone makes a number an address.
#pragma once

#include <array>
#include <atomic>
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

// These hold the first heldNumbers() of `numbers`, each times `scale`, and return them as they were.

// Across a call, so in the registers that a callee must preserve, if there are any.
Numbers holdAcross(Width width, Numbers numbers, double scale, FunctionRef<void()> call);
// In a loop with no call, which sets `spinning` and ends when another thread clears it.
Numbers holdSpinning(Width width, Numbers numbers, double scale, std::atomic<bool>& spinning);

}  // namespace thresher::test
