// Base64's whole groups, of three bytes and four characters. Debian has no library with vector code for them.
#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "vm/leaves/Elements.h"
#include "vm/leaves/Rows.h"
#include "vm/support/WidestVectors.h"

namespace thresher::leaves {
namespace base64 {
namespace {

// Without an instruction that rearranges bytes, a table is quicker than vectors.
#if defined(__SSSE3__) || defined(__ARM_NEON) || defined(__ALTIVEC__) || defined(__VX__)
constexpr size_t narrowestShuffle = narrowestVector;
#else
constexpr size_t narrowestShuffle = 2 * narrowestVector;
#endif

struct Alphabet {
  static constexpr uint8_t invalid = UINT8_MAX;

  constexpr explicit Alphabet(std::string_view text) {
    values.fill(invalid);
    for (uint8_t i = 0; i < 64; i++) values[characters[i] = text[i]] = i;
  }

  std::array<uint8_t, 64> characters{};
  std::array<uint8_t, 256> values{};
};

constexpr Alphabet basic("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/");
constexpr Alphabet forUrls("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_");

// A word of a vector holds a group: its 24 bits as a number, or its four characters in the order of memory.
template <size_t size>
struct Vectors {
  using Bytes [[gnu::vector_size(size)]] = uint8_t;
  using Words [[gnu::vector_size(size)]] = uint32_t;
  using Longs [[gnu::vector_size(size)]] = uint64_t;
};

constexpr bool isLittle = std::endian::native == std::endian::little;
// A byte's place in a word from its significance, and the reverse.
constexpr size_t placeOf(size_t significance) { return isLittle ? significance : 3 - significance; }
// Where a lane of the numbers is in the bytes, and the reverse.
constexpr size_t byteFor(size_t lane) { return (lane / 4 * 3) + 2 - std::min<size_t>(placeOf(lane % 4), 2); }
constexpr size_t laneFor(size_t byte, size_t size) { return ((byte / 3 * 4) + placeOf(2 - (byte % 3))) % size; }

struct Encode {
  template <size_t size, size_t... lane>
  [[gnu::always_inline]] static void vector(const uint8_t* from, uint8_t* to, uint8_t at62, uint8_t at63,
                                            std::index_sequence<lane...> /*lanes*/) {
    using Bytes = typename Vectors<size>::Bytes;
    using Words = typename Vectors<size>::Words;
    Bytes bytes;
    std::memcpy(&bytes, from, size);
    const auto bits = reinterpret_cast<Words>(__builtin_shufflevector(bytes, bytes, byteFor(lane)...));
    Words spread{};
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++) spread |= (bits >> (18 - (6 * i)) & 63) << (8 * placeOf(i));
    const auto values = reinterpret_cast<Bytes>(spread);
    Bytes text = values + 'A';
    text = values >= 26 ? values + ('a' - 26) : text;
    text = values >= 52 ? values - (52 - '0') : text;
    text = values == 62 ? Bytes{} + at62 : text;
    text = values == 63 ? Bytes{} + at63 : text;
    std::memcpy(to, &text, size);
  }

  template <size_t size>
  [[gnu::always_inline]] static void run(const uint8_t* from, uint8_t* to, size_t groups, const Alphabet* alphabet) {
    if constexpr (size >= narrowestShuffle) {
      const uint8_t at62 = alphabet->characters[62];
      const uint8_t at63 = alphabet->characters[63];
      for (; groups * 3 >= size; groups -= size / 4, from += size / 4 * 3, to += size)
        vector<size>(from, to, at62, at63, std::make_index_sequence<size>());
    }
    for (; groups != 0; groups--, from += 3, to += 4) {
      const uint32_t bits = from[0] << 16 | from[1] << 8 | from[2];
#pragma GCC unroll 4
      for (size_t i = 0; i < 4; i++) to[i] = alphabet->characters[bits >> (18 - (6 * i)) & 63];
    }
  }
};

struct Decode {
  // False, with nothing written, if a character is not in the alphabet.
  template <size_t size, size_t... lane>
  [[gnu::always_inline]] static bool vector(const uint8_t* from, uint8_t* to, uint8_t at62, uint8_t at63,
                                            std::index_sequence<lane...> /*lanes*/) {
    using Bytes = typename Vectors<size>::Bytes;
    using Words = typename Vectors<size>::Words;
    Bytes text;
    std::memcpy(&text, from, size);
    Bytes values = text - 'A' < 26 ? text - 'A' : Bytes{} + Alphabet::invalid;
    values = text - 'a' < 26 ? text - ('a' - 26) : values;
    values = text - '0' < 10 ? text + (52 - '0') : values;
    values = text == at62 ? Bytes{} + 62 : values;
    values = text == at63 ? Bytes{} + 63 : values;
    const auto wrong = reinterpret_cast<typename Vectors<size>::Longs>(values & 0x80);
    uint64_t anyWrong = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < size / sizeof(uint64_t); i++) anyWrong |= wrong[i];
    if (anyWrong != 0) return false;
    const auto spread = reinterpret_cast<Words>(values);
    Words bits{};
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++) bits |= (spread >> (8 * placeOf(i)) & 63) << (18 - (6 * i));
    const auto numbers = reinterpret_cast<Bytes>(bits);
    const Bytes bytes = __builtin_shufflevector(numbers, numbers, laneFor(lane, size)...);
    std::memcpy(to, &bytes, size / 4 * 3);
    return true;
  }

  // Gives the number of groups before the first that has another character.
  template <size_t size>
  [[gnu::always_inline]] static size_t run(const uint8_t* from, uint8_t* to, size_t groups, const Alphabet* alphabet) {
    size_t done = 0;
    if constexpr (size >= narrowestShuffle) {
      const uint8_t at62 = alphabet->characters[62];
      const uint8_t at63 = alphabet->characters[63];
      while (groups - done >= size / 4 &&
             vector<size>(from + (4 * done), to + (3 * done), at62, at63, std::make_index_sequence<size>()))
        done += size / 4;
    }
    for (; done < groups; done++) {
      uint32_t bits = 0;
      uint8_t seen = 0;
#pragma GCC unroll 4
      for (size_t i = 0; i < 4; i++) {
        const uint8_t value = alphabet->values[from[(4 * done) + i]];
        bits = bits << 6 | value;
        seen |= value;
      }
      if (seen == Alphabet::invalid) break;
      for (size_t i = 0; i < 3; i++) to[(3 * done) + i] = static_cast<uint8_t>(bits >> (16 - (8 * i)));
    }
    return done;
  }
};

int64_t encode(Object* /*encoder*/, Array* source, int32_t start, int32_t end, Array* target, int32_t targetStart,
               int32_t isForUrls) {
  const ByteRange from(source, start, int64_t{end} - start);
  const size_t groups = from.size() / 3;
  const ByteRange to(target, targetStart, int64_t{4} * static_cast<int64_t>(groups));
  if (!from || !to || from.size() % 3 != 0 || source == target) return Leaf::refused;
  workThrough(from.size(), [&] {
    runWithWidestVectors<Encode>(from.data(), to.data(), groups, isForUrls != 0 ? &forUrls : &basic);
  });
  return 0;
}

// Gives the number of bytes. It may stop early, as the method says that an intrinsic may: the caller's loop polls.
int64_t decode(Object* /*decoder*/, Array* source, int32_t start, int32_t end, Array* target, int32_t targetStart,
               int32_t isForUrls, int32_t /*isMime*/) {
  constexpr size_t mostGroups = size_t{16} << 10;
  const ByteRange from(source, start, int64_t{end} - start);
  const ByteRange to(target, targetStart, target == nullptr ? 0 : int64_t{target->length()} - targetStart);
  if (!from || !to || (source == target && targetStart > start)) return Leaf::refused;
  const size_t groups = std::min({from.size() / 4, to.size() / 3, mostGroups});
  return 3 * static_cast<int64_t>(
                 runWithWidestVectors<Decode>(from.data(), to.data(), groups, isForUrls != 0 ? &forUrls : &basic));
}

}  // namespace
}  // namespace base64

std::span<const Leaf> base64Rows() {
  static const std::array rows{
      framed<base64::encode>("java/util/Base64$Encoder", "encodeBlock", "([BII[BIZ)V"),
      plain<base64::decode>("java/util/Base64$Decoder", "decodeBlock", "([BII[BIZZ)I", BasicType::Byte),
  };
  return rows;
}

}  // namespace thresher::leaves
