// The leaves for strings and arrays. Their loops are written for the C++ compiler to vectorise.
#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <limits>
#include <type_traits>

#include "vm/leaves/Elements.h"
#include "vm/leaves/Rows.h"
#include "vm/objects/Class.h"
#include "vm/support/WidestVectors.h"

namespace thresher::leaves {
namespace {

using Latin1 = Elements<uint8_t>;
using Chars = Elements<uint16_t>;
using Utf16 = Elements<uint16_t, uint8_t>;

// Up to here a loop is quicker than the C library.
constexpr size_t shortBytes = 32;

uintptr_t wordAt(const void* elements, size_t offset) {
  return *reinterpret_cast<const uintptr_t*>(static_cast<const char*>(elements) + offset);
}

// Arrays start on a word, and are filled up with zeros to the next.
template <class T>
int64_t areEqual(Array* a, Array* b) {
  const Elements<T> left(a);
  const Elements<T> right(b);
  if (!left || !right) return Leaf::refused;
  if (left.size() != right.size()) return 0;
  if (left.size_bytes() > shortBytes) return std::memcmp(left.data(), right.data(), left.size_bytes()) == 0 ? 1 : 0;
  for (size_t i = 0; i < left.size_bytes(); i += sizeof(uintptr_t)) {
    if (wordAt(left.data(), i) != wordAt(right.data(), i)) return 0;
  }
  return 1;
}

template <class T>
int64_t areEqualOrNull(Array* a, Array* b) {
  if (a == nullptr || b == nullptr) return a == b ? 1 : 0;
  return areEqual<T>(a, b);
}

int64_t compare(Array* a, Array* b, int32_t leftLength, int32_t rightLength) {
  const Latin1 left(a, 0, leftLength);
  const Latin1 right(b, 0, rightLength);
  if (!left || !right) return Leaf::refused;
  const size_t common = std::min(left.size(), right.size());
  size_t i = 0;
  while (i + sizeof(uintptr_t) <= common && wordAt(left.data(), i) == wordAt(right.data(), i)) i += sizeof(uintptr_t);
  for (; i < common; i++) {
    if (left[i] != right[i]) return left[i] - right[i];
  }
  return leftLength - rightLength;
}

int64_t positionOf(const void* found, Array& array) {
  return found == nullptr ? -1 : static_cast<const uint8_t*>(found) - array.data<uint8_t>();
}

int64_t findByte(Array* array, int32_t wanted, int32_t start, int32_t end) {
  const Latin1 text(array, start, std::max(int64_t{0}, int64_t{end} - start));
  return text ? positionOf(std::memchr(text.data(), wanted, text.size()), *array) : Leaf::refused;
}

template <class T>
struct VectorOf {
  using Type [[gnu::vector_size(16)]] = T;
};

// Tries a vector's worth of places at once for the part's first and last character. As in the library, the worst case
// is the product of the lengths.
template <class T, class Part>
int64_t search(const std::span<T> text, const std::span<Part> part) {
  using Vector = typename VectorOf<T>::Type;
  constexpr size_t lanes = sizeof(Vector) / sizeof(T);
  constexpr int laneBits = std::numeric_limits<T>::digits;
  constexpr uint64_t onePerLane = UINT64_MAX / std::numeric_limits<T>::max();
  constexpr bool isLittle = std::endian::native == std::endian::little;
  const auto vectorAt = [&](size_t at) {
    Vector vector;
    std::memcpy(&vector, &text[at], sizeof vector);
    return vector;
  };
  const auto isAt = [&](size_t at) {
    return std::mismatch(part.begin(), part.end(), text.begin() + at).first == part.end();
  };
  const T first = part.front();
  const T last = part.back();
  const size_t places = text.size() < part.size() ? 0 : text.size() - part.size() + 1;
  size_t start = 0;
  for (; start + lanes <= places; start += lanes) {
    const auto halves = std::bit_cast<std::array<uint64_t, 2>>((vectorAt(start) == first) &
                                                               (vectorAt(start + part.size() - 1) == last));
    if ((halves[0] | halves[1]) == 0) continue;
    for (size_t half = 0; half < halves.size(); half++) {
      for (uint64_t candidates = halves[half] & onePerLane; candidates != 0;) {
        const int skipped = isLittle ? std::countr_zero(candidates) : std::countl_zero(candidates);
        if (const size_t at = start + (half * lanes / 2) + (skipped / laneBits); isAt(at))
          return static_cast<int64_t>(at);
        candidates ^= uint64_t{1} << (isLittle ? skipped : 63 - skipped);
      }
    }
  }
  for (; start < places; start++) {
    if (isAt(start)) return static_cast<int64_t>(start);
  }
  return -1;
}

int64_t findChar(Array* array, int32_t wanted, int32_t start, int32_t end) {
  const Utf16 text(array, start, int64_t{end} - start);
  if (!text || wanted < 0 || wanted > UINT16_MAX) return Leaf::refused;
  auto unit = static_cast<uint16_t>(wanted);
  const int64_t found = search(text, std::span<uint16_t>(&unit, 1));
  return found < 0 ? found : start + found;
}

template <class Text, class Part>
int64_t findPart(Array* array, int32_t end, Array* wanted, int32_t wantedLength, int32_t start) {
  const Text text(array, start, int64_t{end} - start);
  const Part part(wanted, 0, wantedLength);
  if (!text || part.empty()) return Leaf::refused;
  const int64_t found = search(text, part);
  return found < 0 ? found : start + found;
}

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

  static int64_t of(std::span<From> from, To* to) {
    const size_t done = from.size() < 4 * widestVector ? run<narrowestVector>(from.data(), to, from.size())
                                                       : runWithWidestVectors<Prefix>(from.data(), to, from.size());
    return static_cast<int64_t>(done);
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
  const Wide to(target, targetStart, count);
  if (!from || !to || source == target) return Leaf::refused;
  Prefix<uint8_t, uint16_t, UINT8_MAX>::of(from, to.data());
  return 0;
}

// Copies the characters up to the first that is above `largest`, and counts them.
template <class Wide, uint16_t largest>
int64_t narrowPrefix(Array* source, int32_t sourceStart, Array* target, int32_t targetStart, int32_t count) {
  const Wide from(source, sourceStart, count);
  const Latin1 to(target, targetStart, count);
  if (!from || !to || source == target) return Leaf::refused;
  return Prefix<uint16_t, uint8_t, largest>::of(from, to.data());
}

// The count if all fit, and 0 if not.
template <class Wide>
int64_t compress(Array* source, int32_t sourceStart, Array* target, int32_t targetStart, int32_t count) {
  const int64_t done = narrowPrefix<Wide, UINT8_MAX>(source, sourceStart, target, targetStart, count);
  return done == count || done == Leaf::refused ? done : 0;
}

// hash * 31 + element, four elements to a multiplication of the hash.
template <class View>
int64_t hashOn(uint32_t hash, const View& values) {
  if (!values) return Leaf::refused;
  const auto at = [&](size_t i) { return static_cast<uint32_t>(values[i]); };
  size_t i = 0;
  for (; i + 4 <= values.size(); i += 4) {
    hash = (hash * 31 * 31 * 31 * 31) + (at(i) * 31 * 31 * 31) + (at(i + 1) * 31 * 31) + (at(i + 2) * 31) + at(i + 3);
  }
  for (; i < values.size(); i++) hash = (hash * 31) + at(i);
  return hash;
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

std::span<const Leaf> stringRows() {
  using enum BasicType;
  constexpr std::string_view latin1 = "java/lang/StringLatin1";
  constexpr std::string_view utf16 = "java/lang/StringUTF16";
  constexpr std::string_view coding = "java/lang/StringCoding";
  constexpr std::string_view arrays = "java/util/Arrays";
  static const std::array rows{
      plain<areEqual<uint8_t>>(latin1, "equals", "([B[B)Z"),
      plain<compare>(latin1, "compareTo", "([B[BII)I"),
      plain<findByte>(latin1, "indexOfChar", "([BIII)I"),
      plain<findPart<Latin1, Latin1>>(latin1, "indexOf", "([BI[BII)I"),
      plain<hashOf<Latin1, 0>>(latin1, "hashCode", "([B)I"),
      plain<inflate<Chars>>(latin1, "inflate", "([BI[CII)V", Char),
      plain<inflate<Utf16>>(latin1, "inflate", "([BI[BII)V", Byte),
      plain<findChar>(utf16, "indexOfChar", "([BIII)I"),
      plain<findPart<Utf16, Utf16>>(utf16, "indexOf", "([BI[BII)I"),
      plain<findPart<Utf16, Latin1>>(utf16, "indexOfLatin1", "([BI[BII)I"),
      plain<hashOf<Utf16, 0>>(utf16, "hashCode", "([B)I"),
      plain<narrowPrefix<Chars, UINT8_MAX>>(utf16, "compress", "([CI[BII)I", Byte, "coderFromArrayLen"),
      plain<narrowPrefix<Utf16, UINT8_MAX>>(utf16, "compress", "([BI[BII)I", Byte, "coderFromArrayLen"),
      plain<compress<Chars>>(utf16, "compress", "([CI[BII)I", Byte),
      plain<compress<Utf16>>(utf16, "compress", "([BI[BII)I", Byte),
      plain<hasNegatives>(coding, "hasNegatives", "([BII)Z"),
      plain<countPositives>(coding, "countPositives", "([BII)I"),
      plain<narrowPrefix<Utf16, UINT8_MAX>>(coding, "implEncodeISOArray", "([BI[BII)I", Byte),
      plain<narrowPrefix<Chars, INT8_MAX>>(coding, "implEncodeAsciiArray", "([CI[BII)I", Byte),
      plain<narrowPrefix<Chars, UINT8_MAX>>("sun/nio/cs/ISO_8859_1$Encoder", "implEncodeISOArray", "([CI[BII)I", Byte),
      plain<areEqualOrNull<uint8_t>>(arrays, "equals", "([B[B)Z"),
      plain<areEqualOrNull<uint16_t>>(arrays, "equals", "([C[C)Z"),
      plain<areEqualOrNull<uint32_t>>(arrays, "equals", "([I[I)Z"),
      plain<hashOf<Elements<int8_t>, 1>>(arrays, "hashCode", "([B)I"),
      plain<hashOf<Chars, 1>>(arrays, "hashCode", "([C)I"),
      plain<hashOf<Elements<int32_t>, 1>>(arrays, "hashCode", "([I)I"),
      plain<hashOfRange>("jdk/internal/util/ArraysSupport", "vectorizedHashCode", "(Ljava/lang/Object;IIII)I"),
  };
  return rows;
}

}  // namespace thresher::leaves
