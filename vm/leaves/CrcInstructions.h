// What processors have for CRCs, and no library on all of Debian's ports uses: the instruction for CRC-32C, and x86's
// carry-less multiplication of wide vectors. A sum here is the bare remainder, with its bits reflected and not
// inverted.
#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace thresher::leaves {

bool hasCastagnoliInstruction();
uint32_t castagnoliByInstruction(uint32_t sum, std::span<const uint8_t> bytes);

using Folded = std::array<uint8_t, 64>;

// For CRC-32. Replaces the sum and the first bytes by `folded`, which leaves the same remainder from a sum of 0. Gives
// the number of those bytes, or 0 if there are too few or the processor cannot.
size_t foldWidely(uint32_t sum, std::span<const uint8_t> bytes, Folded& folded);

}  // namespace thresher::leaves
