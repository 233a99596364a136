// Comparing strings, arrays and buffers.
#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "vm/leaves/Elements.h"
#include "vm/leaves/PortableVectors.h"
#include "vm/leaves/Rows.h"
#include "vm/support/WidestVectors.h"

namespace thresher::leaves {
namespace comparisons {
namespace {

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

// Counts the bytes of the equal vectors that two ranges start with.
struct EqualVectors {
  template <size_t size, size_t atOnce>
  [[gnu::always_inline]] static size_t skip(const uint8_t* a, const uint8_t* b, size_t done, size_t count) {
    for (; count - done >= atOnce * size; done += atOnce * size) {
      typename VectorOf<uint32_t, size>::Type left, right, differences{};
#pragma GCC unroll 4
      for (size_t i = 0; i < atOnce; i++) {
        std::memcpy(&left, a + done + (i * size), size);
        std::memcpy(&right, b + done + (i * size), size);
        differences |= left ^ right;
      }
      if (hasAnyBit(differences)) break;
    }
    return done;
  }

  template <size_t size>
  [[gnu::always_inline]] static size_t run(const uint8_t* a, const uint8_t* b, size_t count) {
    return skip<size, 1>(a, b, skip<size, 4>(a, b, 0, count), count);
  }
};

// The equal bytes that two words start with.
size_t commonInWord(const void* a, const void* b) {
  uintptr_t left = 0;
  uintptr_t right = 0;
  std::memcpy(&left, a, sizeof left);
  std::memcpy(&right, b, sizeof right);
  if (left == right) return sizeof left;
  return (std::endian::native == std::endian::little ? std::countr_zero(left ^ right)
                                                     : std::countl_zero(left ^ right)) /
         8;
}

// The last word overlaps the one before, so there must be at least one.
size_t commonInWords(const uint8_t* a, const uint8_t* b, size_t done, size_t count) {
  constexpr size_t word = sizeof(uintptr_t);
  for (; count - done > word; done += word) {
    if (const size_t common = commonInWord(a + done, b + done); common != word) return done + common;
  }
  return count - word + commonInWord(a + count - word, b + count - word);
}

[[gnu::noinline]] size_t commonInLongRanges(const uint8_t* a, const uint8_t* b, size_t count) {
  if (const size_t common = commonInWord(a, b); common != sizeof(uintptr_t)) return common;
  const size_t done = runWithWidestVectors<EqualVectors>(a, b, count);
  return commonInWords(a, b, done, count);
}

// The equal bytes that two ranges start with.
[[gnu::always_inline]] inline size_t commonBytes(const void* first, const void* second, size_t count) {
  const auto* a = static_cast<const uint8_t*>(first);
  const auto* b = static_cast<const uint8_t*>(second);
  if (count < sizeof(uintptr_t)) return std::mismatch(a, a + count, b).first - a;
  return count < widestVector ? commonInWords(a, b, 0, count) : commonInLongRanges(a, b, count);
}

template <class Text>
int64_t compare(Array* a, Array* b, int32_t leftLength, int32_t rightLength) {
  const Text left(a, 0, leftLength);
  const Text right(b, 0, rightLength);
  if (!left || !right) return Leaf::refused;
  const size_t bytes = std::min(left.size_bytes(), right.size_bytes());
  if (bytes == 0) return leftLength - rightLength;
  // Arrays are filled up to a whole word. Most differ in the first, which then needs no branch on their lengths.
  size_t common = commonInWord(left.data(), right.data());
  if (common == sizeof(uintptr_t) && common < bytes) common = commonBytes(left.data(), right.data(), bytes);
  const size_t at = common / sizeof left[0];
  return common >= bytes ? leftLength - rightLength : left[at] - right[at];
}

// Each place is a base and an offset, as for Unsafe, which the caller has checked. Where all are equal, the result is
// the complement of the number of elements that are left for the caller to compare.
int64_t mismatch(Object* a, int64_t aOffset, Object* b, int64_t bOffset, int32_t count, int32_t log2OfSize) {
  if (count < 0 || log2OfSize < 0 || log2OfSize > 3) return Leaf::refused;
  const size_t bytes = static_cast<size_t>(count) << log2OfSize;
  const size_t common = commonBytes(addressOf(a, aOffset), addressOf(b, bOffset), bytes);
  return common == bytes ? ~0 : static_cast<int64_t>(common >> log2OfSize);
}

}  // namespace
}  // namespace comparisons

std::span<const Leaf> comparisonRows() {
  using namespace comparisons;
  constexpr std::string_view latin1 = "java/lang/StringLatin1";
  constexpr std::string_view utf16 = "java/lang/StringUTF16";
  constexpr std::string_view arrays = "java/util/Arrays";
  static const std::array rows{
      plain<areEqual<uint8_t>>(latin1, "equals", "([B[B)Z"),
      plain<areEqualOrNull<uint8_t>>(arrays, "equals", "([B[B)Z"),
      plain<areEqualOrNull<uint16_t>>(arrays, "equals", "([C[C)Z"),
      plain<areEqualOrNull<uint32_t>>(arrays, "equals", "([I[I)Z"),
      plain<compare<Latin1>>(latin1, "compareTo", "([B[BII)I"),
      plain<compare<Utf16>>(utf16, "compareValues", "([B[BII)I"),
      plain<mismatch>("jdk/internal/util/ArraysSupport", "vectorizedMismatch",
                      "(Ljava/lang/Object;JLjava/lang/Object;JII)I"),
  };
  return rows;
}

}  // namespace thresher::leaves
