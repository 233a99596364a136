// Decoding UTF-8 that is not all Latin-1. Malformed input is left to the method, which replaces or reports it.
#include <endian.h>

#include <array>
#include <bit>
#include <cstring>
#include <optional>

#include "vm/leaves/Elements.h"
#include "vm/leaves/Rows.h"

namespace thresher::leaves {
namespace utf8 {
namespace {

// Copies a word of bytes, and gives how many of the first are ASCII.
size_t widenAscii(const uint8_t* __restrict from, uint16_t* __restrict to) {
  uint64_t word = 0;
  std::memcpy(&word, from, sizeof word);
  for (size_t i = 0; i < sizeof word; i++) to[i] = from[i];
  return std::countr_zero(le64toh(word) & 0x8080808080808080) / 8;
}

// Of the sequence of that length at `from`, if it is well formed (Unicode, section 3.9).
template <size_t length>
std::optional<uint32_t> codePointAt(const uint8_t* from, const uint8_t* end) {
  constexpr std::array<uint32_t, 6> least{0, 0, 0x80, 0x800, 0x10000, 0x110000};  // by length
  if (static_cast<size_t>(end - from) < length) return std::nullopt;
  // Any wrong bit of the first byte's prefix makes it too large, and one of a later byte is kept in `tags`.
  uint32_t point = from[0] ^ (0xff00 >> length & 0xff);
  uint32_t tags = 0;
  for (size_t i = 1; i < length; i++) {
    tags |= from[i] ^ 0x80;
    point = point << 6 | (from[i] & 0x3f);
  }
  const bool isSurrogate = point >> 11 == 0xd800 >> 11;
  const bool isInRange = point >= least[length] && point < least[length + 1];
  return tags < 0x40 && isInRange && !isSurrogate ? std::optional(point) : std::nullopt;
}

// There is room for a unit for each byte. Gives the end of the units, or null.
uint16_t* decode(const uint8_t* from, const uint8_t* end, uint16_t* to) {
  while (from != end) {
    if (*from < 0x80) {
      size_t count = 1;
      *to = *from;
      if (end - from >= 8) count = widenAscii(from, to);
      from += count;
      to += count;
    } else if (*from < 0xf0) {
      const size_t length = *from < 0xe0 ? 2 : 3;
      const std::optional<uint32_t> point = length == 2 ? codePointAt<2>(from, end) : codePointAt<3>(from, end);
      if (!point) return nullptr;
      *to++ = static_cast<uint16_t>(*point);
      from += length;
    } else {
      const std::optional<uint32_t> point = codePointAt<4>(from, end);
      if (!point) return nullptr;
      *to++ = static_cast<uint16_t>(0xd800 | (*point - 0x10000) >> 10);
      *to++ = static_cast<uint16_t>(0xdc00 | (*point & 0x3ff));
      from += 4;
    }
  }
  return to;
}

// Gives the end of the characters. The array is the caller's scratch: what this leaves beyond them, or when it refuses,
// is never read.
int64_t toUtf16(Array* source, int32_t start, int32_t end, Array* target, int32_t targetStart, int32_t /*replaces*/) {
  const ByteRange from(source, start, int64_t{end} - start);
  const Utf16 to(target, targetStart, int64_t{end} - start);
  if (!from || !to || source == target) return Leaf::refused;
  const uint16_t* last = nullptr;
  workThrough(from.size(), [&] { last = decode(from.data(), from.data() + from.size(), to.data()); });
  return last == nullptr ? Leaf::refused : targetStart + (last - to.data());
}

}  // namespace
}  // namespace utf8

std::span<const Leaf> utf8Rows() {
  static const std::array rows{framed<utf8::toUtf16>("java/lang/String", "decodeUTF8_UTF16", "([BII[BIZ)I")};
  return rows;
}

}  // namespace thresher::leaves
