// Base64's whole groups, of three bytes and four characters. Debian has no library with vector code for them.
#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "vm/leaves/Base64Avx512.h"
#include "vm/leaves/Elements.h"
#include "vm/leaves/PortableVectors.h"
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
  using Half [[gnu::vector_size(size / 2)]] = uint8_t;
  using Shorts [[gnu::vector_size(size)]] = uint16_t;
  using Words [[gnu::vector_size(size)]] = uint32_t;
};

constexpr bool isLittle = std::endian::native == std::endian::little;
// A byte's place in a word from its significance, and the reverse.
constexpr size_t placeOf(size_t significance) { return isLittle ? significance : 3 - significance; }
// Where a lane of the numbers is in the bytes, and the reverse.
constexpr size_t byteFor(size_t lane) { return (lane / 4 * 3) + 2 - std::min<size_t>(placeOf(lane % 4), 2); }
constexpr size_t laneFor(size_t byte, size_t size) { return ((byte / 3 * 4) + placeOf(2 - (byte % 3))) % size; }

// `Coder::vector` does as many groups as a vector has words, or nothing. The last vector overlaps the one before.
// Narrower ones take what is left, and then `Coder::group`. Gives the number of groups that were done.
template <class Coder>
struct Groups {
  template <size_t size>
  [[gnu::always_inline]] static size_t run(const uint8_t* from, uint8_t* to, size_t count, const Alphabet* alphabet,
                                           size_t done = 0) {
    if constexpr (size == widestVector) {
      return Coder::withAvx512(from, to, count, *alphabet);
    } else if constexpr (size >= narrowestShuffle) {
      constexpr size_t step = size / 4;
      const auto lanes = std::make_index_sequence<size>();
      while (count - done >= step && Coder::template vector<size>(from, to, done, *alphabet, lanes)) done += step;
      if (count >= step && count - done < step && done != count &&
          Coder::template vector<size>(from, to, count - step, *alphabet, lanes))
        return count;
      if constexpr (size > narrowestVector) done = narrowly(from, to, count, alphabet, done);
    }
    while (done != count && Coder::group(from, to, done, *alphabet)) done++;
    return done;
  }

  [[gnu::always_inline]] static size_t narrowly(const uint8_t* from, uint8_t* to, size_t count,
                                                const Alphabet* alphabet, size_t done) {
    constexpr size_t step = narrowestVector / 4;
    while (count - done >= step && Coder::template vector<narrowestVector>(from, to, done, *alphabet,
                                                                           std::make_index_sequence<narrowestVector>()))
      done += step;
    return done;
  }
};

struct Encoder {
  static size_t withAvx512(const uint8_t* from, uint8_t* to, size_t count, const Alphabet& alphabet) {
    return encodeBase64WithAvx512(from, to, count, alphabet.characters.data());
  }

  template <size_t size, size_t... lane>
  [[gnu::always_inline]] static bool vector(const uint8_t* __restrict from, uint8_t* __restrict to, size_t first,
                                            const Alphabet& alphabet, std::index_sequence<lane...> /*lanes*/) {
    using Bytes = typename Vectors<size>::Bytes;
    using Words = typename Vectors<size>::Words;
    // Two halves that overlap, since the groups fill only three quarters of a vector.
    typename Vectors<size>::Half head;
    typename Vectors<size>::Half tail;
    std::memcpy(&head, from + (3 * first), size / 2);
    std::memcpy(&tail, from + (3 * first) + (size / 4), size / 2);
    const auto bits = reinterpret_cast<Words>(
        __builtin_shufflevector(head, tail, (byteFor(lane) + (lane < size / 2 ? 0 : size / 4))...));
    Words spread{};
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++) spread |= (bits >> (18 - (6 * i)) & 63) << (8 * placeOf(i));
    auto text = reinterpret_cast<Bytes>(spread);
    const Bytes values = text;
    text = values < 26 ? values + 'A' : values + ('a' - 26);
    text = values >= 52 ? values - (52 - '0') : text;
    text = values == 62 ? Bytes{} + alphabet.characters[62] : text;
    text = values == 63 ? Bytes{} + alphabet.characters[63] : text;
    std::memcpy(to + (4 * first), &text, size);
    return true;
  }

  [[gnu::always_inline]] static bool group(const uint8_t* from, uint8_t* to, size_t index, const Alphabet& alphabet) {
    from += 3 * index;
    const uint32_t bits = from[0] << 16 | from[1] << 8 | from[2];
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++) to[(4 * index) + i] = alphabet.characters[bits >> (18 - (6 * i)) & 63];
    return true;
  }
};

// Both do nothing if a character is not in the alphabet.
struct Decoder {
  static size_t withAvx512(const uint8_t* from, uint8_t* to, size_t count, const Alphabet& alphabet) {
    return decodeBase64WithAvx512(from, to, count, alphabet.values.data());
  }

  template <size_t size, size_t... lane>
  [[gnu::always_inline]] static bool vector(const uint8_t* __restrict from, uint8_t* __restrict to, size_t first,
                                            const Alphabet& alphabet, std::index_sequence<lane...> /*lanes*/) {
    using Bytes = typename Vectors<size>::Bytes;
    using Words = typename Vectors<size>::Words;
    Bytes text;
    std::memcpy(&text, from + (4 * first), size);
    Bytes values = text - 'A' < 26 ? text - 'A' : Bytes{} + Alphabet::invalid;
    values = text - 'a' < 26 ? text - ('a' - 26) : values;
    values = text - '0' < 10 ? text + (52 - '0') : values;
    values = text == alphabet.characters[62] ? Bytes{} + 62 : values;
    values = text == alphabet.characters[63] ? Bytes{} + 63 : values;
    const auto invalid = values > INT8_MAX;
    if (hasAnyBit(invalid)) return false;
    // Neighbours join: two values to 12 bits, and two of those to 24.
    const auto pairs = reinterpret_cast<typename Vectors<size>::Shorts>(values);
    const auto halves =
        reinterpret_cast<Words>(isLittle ? (pairs & 63) << 6 | pairs >> 8 : pairs >> 8 << 6 | (pairs & 63));
    const Words bits = isLittle ? halves << 12 | halves >> 16 : halves >> 16 << 12 | (halves & 0xfff);
    const auto numbers = reinterpret_cast<Bytes>(bits);
    const Bytes bytes = __builtin_shufflevector(numbers, numbers, laneFor(lane, size)...);
    std::memcpy(to + (3 * first), &bytes, size / 4 * 3);
    return true;
  }

  [[gnu::always_inline]] static bool group(const uint8_t* from, uint8_t* to, size_t index, const Alphabet& alphabet) {
    uint32_t bits = 0;
    uint8_t seen = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++) {
      const uint8_t value = alphabet.values[from[(4 * index) + i]];
      bits = bits << 6 | value;
      seen |= value;
    }
    if (seen == Alphabet::invalid) return false;
    for (size_t i = 0; i < 3; i++) to[(3 * index) + i] = static_cast<uint8_t>(bits >> (16 - (8 * i)));
    return true;
  }
};

template <class Coder>
size_t code(const ByteRange& from, const ByteRange& to, size_t groups, int32_t isForUrls) {
  return runWithWidestVectors<Groups<Coder>>(from.data(), to.data(), groups, isForUrls != 0 ? &forUrls : &basic);
}

int64_t encode(Object* /*encoder*/, Array* source, int32_t start, int32_t end, Array* target, int32_t targetStart,
               int32_t isForUrls) {
  const ByteRange from(source, start, int64_t{end} - start);
  const size_t groups = from.size() / 3;
  const ByteRange to(target, targetStart, int64_t{4} * static_cast<int64_t>(groups));
  if (!from || !to || from.size() % 3 != 0 || source == target) return Leaf::refused;
  workThrough(from.size(), [&] { code<Encoder>(from, to, groups, isForUrls); });
  return 0;
}

// Gives the number of bytes. It may stop early, as the method says that an intrinsic may: the caller's loop polls.
int64_t decode(Object* /*decoder*/, Array* source, int32_t start, int32_t end, Array* target, int32_t targetStart,
               int32_t isForUrls, int32_t /*isMime*/) {
  constexpr size_t mostGroups = size_t{16} << 10;
  const ByteRange from(source, start, int64_t{end} - start);
  const ByteRange to(target, targetStart, target == nullptr ? 0 : int64_t{target->length()} - targetStart);
  if (!from || !to || source == target) return Leaf::refused;
  const size_t groups = std::min({from.size() / 4, to.size() / 3, mostGroups});
  return 3 * static_cast<int64_t>(code<Decoder>(from, to, groups, isForUrls));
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
