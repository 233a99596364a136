// The compilers' own vectors, for the loops of WidestVectors.h. One is passed by reference, since the way to pass it by
// value depends on the processor.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace thresher::leaves {

template <class T, size_t size>
struct VectorOf {
  using Type [[gnu::vector_size(size)]] = T;
};

template <class Vector>
[[gnu::always_inline]] inline bool hasAnyBit(const Vector& vector) {
#if __has_builtin(__builtin_reduce_or)
  return __builtin_reduce_or(vector != 0) != 0;
#else
  uint64_t bits = 0;
  for (const uint64_t word : std::bit_cast<std::array<uint64_t, sizeof vector / 8> >(vector)) bits |= word;
  return bits != 0;
#endif
}

template <class Words>
[[gnu::always_inline]] inline uint32_t sumOfLanes(const Words& words) {
#if __has_builtin(__builtin_reduce_add)
  return __builtin_reduce_add(words);
#else
  uint32_t sum = 0;
  for (const uint32_t word : std::bit_cast<std::array<uint32_t, sizeof words / 4> >(words)) sum += word;
  return sum;
#endif
}

}  // namespace thresher::leaves
