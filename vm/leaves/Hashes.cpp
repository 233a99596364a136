// The hash codes of strings and arrays: hash * 31 + element, for each element.
#include <array>
#include <cstring>

#include "vm/leaves/Elements.h"
#include "vm/leaves/PortableVectors.h"
#include "vm/leaves/Rows.h"
#include "vm/objects/Class.h"
#include "vm/support/WidestVectors.h"

namespace thresher::leaves {
namespace hashes {
namespace {

constexpr uint32_t power(size_t exponent) { return exponent == 0 ? 1 : 31 * power(exponent - 1); }

// What each element of a piece counts for in the hash at its end.
template <size_t piece>
constexpr auto weights = [] {
  std::array<uint32_t, piece> each{};
  for (size_t i = 0; i < piece; i++) each[i] = power(piece - 1 - i);
  return each;
}();

// Each place in a piece has a lane of its own, which sums the elements that come there.
template <class T>
struct Polynomial {
  template <size_t size, size_t atOnce>
  [[gnu::always_inline]] static uint32_t inPieces(uint32_t hash, const T*& values, const T* end) {
    using Words = typename VectorOf<uint32_t, size>::Type;
    constexpr size_t lanes = size / sizeof hash;
    constexpr size_t piece = atOnce * lanes;
    constexpr uint32_t factor = power(piece);
    if (static_cast<size_t>(end - values) < piece) return hash;
    Words sums[atOnce]{};
    for (; static_cast<size_t>(end - values) >= piece; values += piece) {
      hash *= factor;
#pragma GCC unroll 4
      for (size_t i = 0; i < atOnce; i++) {
        typename VectorOf<T, lanes * sizeof(T)>::Type elements;
        std::memcpy(&elements, values + (i * lanes), sizeof elements);
        sums[i] = (sums[i] * factor) + __builtin_convertvector(elements, Words);
      }
    }
    Words total{};
#pragma GCC unroll 4
    for (size_t i = 0; i < atOnce; i++) {
      Words weight;
      std::memcpy(&weight, &weights<piece>[i * lanes], size);
      total += sums[i] * weight;
    }
    return hash + sumOfLanes(total);
  }

  // Four elements to a multiplication of the hash.
  [[gnu::always_inline]] static uint32_t inTurn(uint32_t hash, const T* values, const T* end) {
    const auto at = [&](size_t i) { return static_cast<uint32_t>(values[i]); };
    for (; end - values >= 4; values += 4)
      hash = (hash * 31 * 31 * 31 * 31) + (at(0) * 31 * 31 * 31) + (at(1) * 31 * 31) + (at(2) * 31) + at(3);
    for (; values != end; values++) hash = (hash * 31) + at(0);
    return hash;
  }

  template <size_t size>
  [[gnu::always_inline]] static uint32_t run(uint32_t hash, const T* values, const T* end) {
    hash = inPieces<size, 4>(hash, values, end);
    hash = inPieces<size, 1>(hash, values, end);
    return inTurn(hash, values, end);
  }
};

template <class View>
int64_t hashOn(uint32_t hash, const View& values) {
  using Loop = Polynomial<typename View::value_type>;
  if (!values) return Leaf::refused;
  const auto* end = values.data() + values.size();
  return values.size() < 2 * narrowestVector ? Loop::inTurn(hash, values.data(), end)
                                             : runWithWidestVectors<Loop>(hash, values.data(), end);
}

template <class View, uint32_t first>
int64_t hashOf(Array* array) {
  return array == nullptr && first != 0 ? 0 : hashOn(first, View(array));  // Arrays takes null
}

// `kind` says how to read the elements: Boolean stands for unsigned bytes, and a byte array's Char for UTF-16.
int64_t hashOfRange(Array* array, int32_t start, int32_t count, int32_t first, int32_t kind) {
  using enum BasicType;
  if (array == nullptr) return Leaf::refused;
  const auto is = [&](BasicType read, BasicType stored) {
    return kind == static_cast<int32_t>(read) && array->type().elementType == stored;
  };
  if (is(Boolean, Byte)) return hashOn(first, Latin1(array, start, count));
  if (is(Byte, Byte)) return hashOn(first, Elements<int8_t>(array, start, count));
  if (is(Char, Byte)) return hashOn(first, Utf16(array, start, count));
  if (is(Char, Char)) return hashOn(first, Chars(array, start, count));
  if (is(Short, Short)) return hashOn(first, Elements<int16_t>(array, start, count));
  if (is(Int, Int)) return hashOn(first, Elements<int32_t>(array, start, count));
  return Leaf::refused;
}

}  // namespace
}  // namespace hashes

std::span<const Leaf> hashRows() {
  using namespace hashes;
  constexpr std::string_view latin1 = "java/lang/StringLatin1";
  constexpr std::string_view utf16 = "java/lang/StringUTF16";
  constexpr std::string_view arrays = "java/util/Arrays";
  static const std::array rows{
      plain<hashOf<Latin1, 0>>(latin1, "hashCode", "([B)I"),
      plain<hashOf<Utf16, 0>>(utf16, "hashCode", "([B)I"),
      plain<hashOf<Elements<int8_t>, 1>>(arrays, "hashCode", "([B)I"),
      plain<hashOf<Chars, 1>>(arrays, "hashCode", "([C)I"),
      plain<hashOf<Elements<int32_t>, 1>>(arrays, "hashCode", "([I)I"),
      plain<hashOfRange>("jdk/internal/util/ArraysSupport", "vectorizedHashCode", "(Ljava/lang/Object;IIII)I"),
  };
  return rows;
}

}  // namespace thresher::leaves
