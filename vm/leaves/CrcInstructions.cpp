#include "vm/leaves/CrcInstructions.h"

#include <cstring>

#include "vm/support/Fatal.h"

#ifdef __x86_64__
#include <immintrin.h>
#elif defined(__AARCH64EL__)
#include <arm_acle.h>
#include <sys/auxv.h>
#endif

namespace thresher::leaves {

#ifdef __x86_64__
namespace {

constexpr uint32_t ieeePolynomial = 0xedb88320;
constexpr uint32_t castagnoliPolynomial = 0x82f63b78;

// x to that power, modulo the polynomial. The shift makes up for the bit that a product of reflected numbers lacks.
constexpr int64_t factorFor(uint32_t polynomial, size_t power) {
  uint32_t remainder = uint32_t{1} << 31;
  for (size_t i = 0; i < power; i++) remainder = remainder >> 1 ^ ((remainder & 1) != 0 ? polynomial : 0);
  return int64_t{remainder} << 1;
}

// Multiplies the halves of each 128 bits by their factors, and adds them to the vector at `next`.
[[gnu::target("pclmul")]] inline void foldOnto(__m128i& sum, int64_t low, int64_t high, const void* next) {
  const __m128i factors = _mm_set_epi64x(high, low);
  sum = _mm_clmulepi64_si128(sum, factors, 0x00) ^ _mm_clmulepi64_si128(sum, factors, 0x11) ^
        _mm_loadu_si128(static_cast<const __m128i*>(next));
}

[[gnu::target("avx512f,vpclmulqdq")]] inline void foldOnto(__m512i& sum, int64_t low, int64_t high, const void* next) {
  const __m512i factors = _mm512_set4_epi64(high, low, high, low);
  sum = _mm512_clmulepi64_epi128(sum, factors, 0x00) ^ _mm512_clmulepi64_epi128(sum, factors, 0x11) ^
        _mm512_loadu_si512(next);
}

template <uint32_t polynomial, size_t distance, class Vector>
void foldBy(Vector& sum, const void* next) {
  constexpr int64_t low = factorFor(polynomial, (8 * distance) + 32);
  constexpr int64_t high = factorFor(polynomial, (8 * distance) - 32);
  foldOnto(sum, low, high, next);
}

// Several sums hide the multiplier's latency. There are at least that many vectors of bytes.
constexpr size_t foldedAtOnce = 4;

template <uint32_t polynomial, class Vector>
size_t fold(uint32_t sum, std::span<const uint8_t> bytes, void* folded) {
  constexpr size_t size = sizeof(Vector);
  constexpr size_t stride = foldedAtOnce * size;
  Vector sums[foldedAtOnce];
  std::memcpy(sums, bytes.data(), stride);
  sums[0] ^= Vector{sum};
  size_t done = stride;
  for (; bytes.size() - done >= stride; done += stride) {
#pragma GCC unroll 4
    for (size_t i = 0; i < foldedAtOnce; i++) foldBy<polynomial, stride>(sums[i], &bytes[done + (i * size)]);
  }
  for (size_t i = 1; i < foldedAtOnce; i++) foldBy<polynomial, size>(sums[0], &sums[i]);
  for (; bytes.size() - done >= size; done += size) foldBy<polynomial, size>(sums[0], &bytes[done]);
  std::memcpy(folded, sums, size);
  return done;
}

bool canFoldWidely(size_t count) {
  return count >= foldedAtOnce * sizeof(Folded) && __builtin_cpu_supports("vpclmulqdq") &&
         __builtin_cpu_supports("avx512f");
}

template <uint32_t polynomial>
[[gnu::target("avx512f,vpclmulqdq"), gnu::flatten]] size_t foldWideVectors(uint32_t sum, std::span<const uint8_t> bytes,
                                                                           Folded& folded) {
  return fold<polynomial, __m512i>(sum, bytes, folded.data());
}

[[gnu::target("pclmul"), gnu::flatten]] size_t foldNarrowVectors(uint32_t sum, std::span<const uint8_t> bytes,
                                                                 Folded& folded) {
  return fold<castagnoliPolynomial, __m128i>(sum, bytes, folded.data());
}

[[gnu::target("sse4.2")]] uint32_t castagnoliInTurn(uint32_t sum, std::span<const uint8_t> bytes) {
  uint64_t wide = sum;
  for (uint64_t word = 0; bytes.size() >= sizeof word; bytes = bytes.subspan(sizeof word)) {
    std::memcpy(&word, bytes.data(), sizeof word);
    wide = _mm_crc32_u64(wide, word);
  }
  sum = static_cast<uint32_t>(wide);
  for (const uint8_t byte : bytes) sum = _mm_crc32_u8(sum, byte);
  return sum;
}

}  // namespace

bool hasCastagnoliInstruction() { return __builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("pclmul"); }

uint32_t castagnoliByInstruction(uint32_t sum, std::span<const uint8_t> bytes) {
  if (bytes.size() < foldedAtOnce * sizeof(Folded)) return castagnoliInTurn(sum, bytes);
  Folded folded;
  const bool isWide = canFoldWidely(bytes.size());
  const size_t done = (isWide ? foldWideVectors<castagnoliPolynomial> : foldNarrowVectors)(sum, bytes, folded);
  sum = castagnoliInTurn(0, {folded.data(), isWide ? sizeof(__m512i) : sizeof(__m128i)});
  return castagnoliInTurn(sum, bytes.subspan(done));
}

size_t foldWidely(uint32_t sum, std::span<const uint8_t> bytes, Folded& folded) {
  return canFoldWidely(bytes.size()) ? foldWideVectors<ieeePolynomial>(sum, bytes, folded) : 0;
}

#else

#ifdef __AARCH64EL__
bool hasCastagnoliInstruction() { return (getauxval(AT_HWCAP) & HWCAP_CRC32) != 0; }

[[gnu::target("+crc")]] uint32_t castagnoliByInstruction(uint32_t sum, std::span<const uint8_t> bytes) {
  for (uint64_t word = 0; bytes.size() >= sizeof word; bytes = bytes.subspan(sizeof word)) {
    std::memcpy(&word, bytes.data(), sizeof word);
    sum = __crc32cd(sum, word);
  }
  for (const uint8_t byte : bytes) sum = __crc32cb(sum, byte);
  return sum;
}
#else
bool hasCastagnoliInstruction() { return false; }

uint32_t castagnoliByInstruction(uint32_t /*sum*/, std::span<const uint8_t> /*bytes*/) {
  fatal("this processor has no instruction for CRC-32C");
}
#endif

size_t foldWidely(uint32_t /*sum*/, std::span<const uint8_t> /*bytes*/, Folded& /*folded*/) { return 0; }

#endif

}  // namespace thresher::leaves
