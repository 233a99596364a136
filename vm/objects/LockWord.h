// The 32 bits after an object's class, which hold its lock and its identity hash.
//
//   unlocked   0
//   thin       owner (23 bits) | times entered - 1 (7 bits) | 00
//   hashed     seed of the hash (30 bits)                   | 10
//   inflated   index of the monitor (31 bits)               |  1
//
// An object that is both locked and hashed has a monitor, which holds the seed.
#pragma once

#include <cstdint>

namespace thresher::lockword {

constexpr unsigned tagBits = 2;
constexpr uint32_t tagMask = 3;
constexpr uint32_t inflatedBit = 1;
constexpr uint32_t hashedTag = 2;

constexpr uint32_t oneEntry = 1U << tagBits;
constexpr unsigned ownerShift = 9;
constexpr uint32_t ownerMask = ~uint32_t{0} << ownerShift;
constexpr uint32_t entriesMask = ~ownerMask & ~tagMask;

constexpr bool isInflated(uint32_t word) { return (word & inflatedBit) != 0; }
constexpr bool isHashed(uint32_t word) { return (word & tagMask) == hashedTag; }
constexpr bool isThin(uint32_t word) { return (word & tagMask) == 0; }  // or unlocked

// It spreads the seeds over all 31 bits.
constexpr uint32_t hashMultiplier = 0x9E3779B1;
constexpr int32_t hashOf(uint32_t hashedWord) {
  return static_cast<int32_t>((hashedWord >> tagBits) * hashMultiplier & INT32_MAX);
}

}  // namespace thresher::lockword
