// Alignment, and the big-endian numbers of class files, recordings and heap dumps.
#pragma once

#include <cstddef>
#include <cstdint>

namespace thresher {

// `alignment` is a power of two.
constexpr size_t alignUp(size_t size, size_t alignment) { return (size + alignment - 1) & ~(alignment - 1); }

constexpr uint16_t readU16(const uint8_t* at) { return static_cast<uint16_t>(at[0] << 8 | at[1]); }
constexpr uint32_t readU32(const uint8_t* at) { return uint32_t{readU16(at)} << 16 | readU16(at + 2); }

// Gives `put` the low `bytes` of the value, the most significant first.
void forEachBigEndianByte(uint64_t value, size_t bytes, auto put) {
  while (bytes-- > 0) put(static_cast<uint8_t>(value >> (8 * bytes)));
}
// Appends them to a string or a vector.
template <class Buffer>
void putBigEndian(Buffer& out, uint64_t value, size_t bytes = sizeof(uint64_t)) {
  forEachBigEndianByte(value, bytes,
                       [&](uint8_t byte) { out.push_back(static_cast<typename Buffer::value_type>(byte)); });
}

}  // namespace thresher
