#include "vm/leaves/Base64Avx512.h"

#ifdef __x86_64__

#include <immintrin.h>

#include <algorithm>
#include <array>
#include <bit>

namespace thresher::leaves {
namespace {

// A word of a vector holds a group: its 24 bits as a number, or its four characters.
constexpr size_t groupsInVector = 16;

template <class Source>
constexpr std::array<uint8_t, 64> laneTable(Source sourceOf) {
  std::array<uint8_t, 64> table{};
  for (size_t i = 0; i < table.size(); i++) table[i] = static_cast<uint8_t>(sourceOf(i));
  return table;
}

constexpr auto bytesToNumbers = laneTable([](size_t i) { return (i / 4 * 3) + 2 - std::min<size_t>(i % 4, 2); });
// Four vectors of numbers make three of bytes, each from two neighbours.
template <size_t which>
constexpr auto numbersToBytes = laneTable([](size_t i) {
  const size_t byte = (64 * which) + i;
  return (byte / 3 * 4) + 2 - (byte % 3) - (64 * which);
});
// Where each character's bits start in its pair of words.
constexpr auto bitsOfCharacters = laneTable([](size_t i) { return (i % 8 / 4 * 32) + 18 - (i % 4 * 6); });

// g++ 12 warns of its own header for some instructions that are given no mask.
constexpr __mmask64 allLanes = UINT64_MAX;

// Fewer than 64.
__mmask64 firstLanes(size_t count) { return (uint64_t{1} << count) - 1; }

#define WITH_VBMI [[gnu::target("avx512bw,avx512vbmi")]]

WITH_VBMI __m512i vectorAt(const uint8_t* bytes) { return _mm512_loadu_si512(bytes); }

WITH_VBMI __m512i encodeGroups(const uint8_t* from, size_t groups, __m512i alphabet) {
  const __m512i numbers = _mm512_maskz_permutexvar_epi8(allLanes, vectorAt(bytesToNumbers.data()),
                                                        _mm512_maskz_loadu_epi8(firstLanes(3 * groups), from));
  return _mm512_maskz_permutexvar_epi8(
      allLanes, _mm512_maskz_multishift_epi64_epi8(allLanes, vectorAt(bitsOfCharacters.data()), numbers), alphabet);
}

// It makes the lane of an invalid character negative in `errors`.
WITH_VBMI __m512i numbersOf(__m512i text, __m512i lowerValues, __m512i upperValues, __m512i& errors) {
  const __m512i sixes = _mm512_permutex2var_epi8(lowerValues, text, upperValues);
  errors |= sixes | text;
  const __m512i twelves = _mm512_maddubs_epi16(sixes, _mm512_set1_epi16(1 << 8 | 1 << 6));
  return _mm512_madd_epi16(twelves, _mm512_set1_epi32(1 << 16 | 1 << 12));
}

template <size_t which>
WITH_VBMI __m512i bytesOf(__m512i numbers, __m512i next) {
  return _mm512_permutex2var_epi8(numbers, vectorAt(numbersToBytes<which>.data()), next);
}

}  // namespace

WITH_VBMI size_t encodeBase64WithAvx512(const uint8_t* from, uint8_t* to, size_t groups, const uint8_t* characters) {
  const __m512i alphabet = vectorAt(characters);
  size_t left = groups;
  for (; left >= groupsInVector; left -= groupsInVector, from += 3 * groupsInVector, to += 4 * groupsInVector)
    _mm512_storeu_si512(to, encodeGroups(from, groupsInVector, alphabet));
  _mm512_mask_storeu_epi8(to, firstLanes(4 * left), encodeGroups(from, left, alphabet));
  return groups;
}

WITH_VBMI size_t decodeBase64WithAvx512(const uint8_t* from, uint8_t* to, size_t groups, const uint8_t* values) {
  const __m512i lower = vectorAt(values);
  const __m512i upper = vectorAt(values + 64);
  size_t done = 0;
  for (; groups - done >= 4 * groupsInVector; done += 4 * groupsInVector) {
    __m512i errors{};
    __m512i numbers[4];
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++) numbers[i] = numbersOf(vectorAt(from + (4 * done) + (64 * i)), lower, upper, errors);
    if (_mm512_movepi8_mask(errors) != 0) break;
    _mm512_storeu_si512(to + (3 * done), bytesOf<0>(numbers[0], numbers[1]));
    _mm512_storeu_si512(to + (3 * done) + 64, bytesOf<1>(numbers[1], numbers[2]));
    _mm512_storeu_si512(to + (3 * done) + 128, bytesOf<2>(numbers[2], numbers[3]));
  }
  // The zeros that stand for characters after the end are invalid.
  for (;; done += groupsInVector) {
    const __mmask64 present = groups - done >= groupsInVector ? allLanes : firstLanes(4 * (groups - done));
    __m512i errors{};
    const __m512i numbers = numbersOf(_mm512_maskz_loadu_epi8(present, from + (4 * done)), lower, upper, errors);
    const size_t valid = std::countr_zero(uint64_t{_mm512_movepi8_mask(errors)}) / 4;
    _mm512_mask_storeu_epi8(to + (3 * done), firstLanes(3 * valid), bytesOf<0>(numbers, numbers));
    if (valid != groupsInVector) return done + valid;
  }
}

#undef WITH_VBMI

}  // namespace thresher::leaves

#endif
