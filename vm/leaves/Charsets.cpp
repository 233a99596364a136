// Between characters and ASCII or Latin-1. The loops are written for the C++ compiler to vectorise.
#include <array>
#include <type_traits>

#include "vm/leaves/Elements.h"
#include "vm/leaves/Rows.h"
#include "vm/support/WidestVectors.h"

namespace thresher::leaves {
namespace charsets {
namespace {

// Counts the elements before the first that is above `largest`, which is all ones. Unless `To` is void, copies them.
template <class From, class To, From largest>
struct Prefix {
  [[gnu::always_inline]] static void copy(const From* __restrict from, To* __restrict to, size_t start, size_t count) {
    if constexpr (!std::is_void_v<To>) {
      for (size_t i = 0; i < count; i++) to[start + i] = static_cast<To>(from[start + i]);
    }
  }

  template <size_t piece>
  [[gnu::always_inline]] static size_t inPieces(const From* from, To* to, size_t done, size_t count) {
    for (; count - done >= piece; done += piece) {
      From bits = 0;
      for (size_t i = 0; i < piece; i++) bits |= from[done + i];
      if (bits > largest) break;
      copy(from, to, done, piece);
    }
    return done;
  }

  template <size_t size>
  [[gnu::always_inline]] static size_t run(const From* from, To* to, size_t count) {
    size_t done = inPieces<4 * size>(from, to, 0, count);
    done = inPieces<narrowestVector>(from, to, done, count);
    return inPieces<1>(from, to, done, count);
  }

  // For one to two pieces' worth. They overlap, which saves a loop whose end would be mispredicted.
  template <size_t piece>
  [[gnu::always_inline]] static bool byEnds(const From* from, To* to, size_t count) {
    From bits = 0;
    for (size_t i = 0; i < piece; i++) bits |= from[i] | from[count - piece + i];
    if (bits > largest) return false;
    copy(from, to, 0, piece);
    copy(from, to, count - piece, piece);
    return true;
  }

  // False, with nothing done, if there are many elements or one does not fit.
  [[gnu::always_inline]] static bool takesFew(const From* from, To* to, size_t count) {
    if (count >= 16) return count <= 32 && byEnds<16>(from, to, count);
    if (count >= 8) return byEnds<8>(from, to, count);
    if (count >= 4) return byEnds<4>(from, to, count);
    return count >= 2 ? byEnds<2>(from, to, count) : count == 0 || byEnds<1>(from, to, count);
  }

  [[gnu::noinline]] static size_t ofMany(const From* from, To* to, size_t count) {
    return count < 4 * widestVector ? run<narrowestVector>(from, to, count)
                                    : runWithWidestVectors<Prefix>(from, to, count);
  }

  [[gnu::always_inline]] static int64_t of(std::span<From> from, To* to) {
    return static_cast<int64_t>(takesFew(from.data(), to, from.size()) ? from.size()
                                                                       : ofMany(from.data(), to, from.size()));
  }
};

// The bytes before the first negative one.
int64_t countPositives(Array* array, int32_t start, int32_t count) {
  const Latin1 bytes(array, start, count);
  return bytes ? Prefix<uint8_t, void, INT8_MAX>::of(bytes, nullptr) : Leaf::refused;
}

int64_t hasNegatives(Array* array, int32_t start, int32_t count) {
  const int64_t positives = countPositives(array, start, count);
  return positives == Leaf::refused ? positives : int64_t{positives != count};
}

template <class Wide>
int64_t inflate(Array* source, int32_t sourceStart, Array* target, int32_t targetStart, int32_t count) {
  const Latin1 from(source, sourceStart, count);
  if (!from) return Leaf::refused;
  const Wide to(target, targetStart, count);
  if (!to || source == target) return Leaf::refused;
  Prefix<uint8_t, uint16_t, UINT8_MAX>::of(from, to.data());
  return 0;
}

// Copies the characters up to the first that is above `largest`, and counts them.
template <class Wide, uint16_t largest>
int64_t narrowPrefix(Array* source, int32_t sourceStart, Array* target, int32_t targetStart, int32_t count) {
  const Wide from(source, sourceStart, count);
  if (!from) return Leaf::refused;
  const Latin1 to(target, targetStart, count);
  if (!to || source == target) return Leaf::refused;
  return Prefix<uint16_t, uint8_t, largest>::of(from, to.data());
}

// The count if all fit, and 0 if not.
template <class Wide>
int64_t compress(Array* source, int32_t sourceStart, Array* target, int32_t targetStart, int32_t count) {
  const int64_t done = narrowPrefix<Wide, UINT8_MAX>(source, sourceStart, target, targetStart, count);
  return done == count || done == Leaf::refused ? done : 0;
}

}  // namespace
}  // namespace charsets

std::span<const Leaf> charsetRows() {
  using namespace charsets;
  using enum BasicType;
  constexpr std::string_view latin1 = "java/lang/StringLatin1";
  constexpr std::string_view utf16 = "java/lang/StringUTF16";
  constexpr std::string_view coding = "java/lang/StringCoding";
  static const std::array rows{
      plain<inflate<Chars>>(latin1, "inflate", "([BI[CII)V", Char),
      plain<inflate<Utf16>>(latin1, "inflate", "([BI[BII)V", Byte),
      plain<narrowPrefix<Chars, UINT8_MAX>>(utf16, "compress", "([CI[BII)I", Byte, "coderFromArrayLen"),
      plain<narrowPrefix<Utf16, UINT8_MAX>>(utf16, "compress", "([BI[BII)I", Byte, "coderFromArrayLen"),
      plain<compress<Chars>>(utf16, "compress", "([CI[BII)I", Byte),
      plain<compress<Utf16>>(utf16, "compress", "([BI[BII)I", Byte),
      plain<hasNegatives>(coding, "hasNegatives", "([BII)Z"),
      plain<countPositives>(coding, "countPositives", "([BII)I"),
      plain<narrowPrefix<Utf16, UINT8_MAX>>(coding, "implEncodeISOArray", "([BI[BII)I", Byte),
      plain<narrowPrefix<Chars, INT8_MAX>>(coding, "implEncodeAsciiArray", "([CI[BII)I", Byte),
      plain<narrowPrefix<Chars, UINT8_MAX>>("sun/nio/cs/ISO_8859_1$Encoder", "implEncodeISOArray", "([CI[BII)I", Byte),
  };
  return rows;
}

}  // namespace thresher::leaves
