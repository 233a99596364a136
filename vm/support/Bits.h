// Alignment, and the big-endian numbers of class files.
#pragma once

#include <cstddef>
#include <cstdint>

namespace thresher {

// `alignment` is a power of two.
constexpr size_t alignUp(size_t size, size_t alignment) { return (size + alignment - 1) & ~(alignment - 1); }

constexpr uint16_t readU16(const uint8_t* at) { return static_cast<uint16_t>(at[0] << 8 | at[1]); }
constexpr uint32_t readU32(const uint8_t* at) { return uint32_t{readU16(at)} << 16 | readU16(at + 2); }

}  // namespace thresher
