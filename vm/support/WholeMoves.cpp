// The work is done in pieces: vectors of elements, aligned only as an element is. A compiler that lacks such a vector
// splits it no further than into its elements. Pieces may overlap, which saves a loop over the remainder.
#include "vm/support/WholeMoves.h"

#include <array>
#include <atomic>
#include <bit>
#include <cstring>

#include "vm/support/WidestVectors.h"

namespace thresher {
namespace {

template <class T, size_t size>
struct [[gnu::packed, gnu::aligned(sizeof(T)), gnu::may_alias]] Piece {
  using Vector [[gnu::vector_size(size)]] = T;
  Vector elements;
};

// For `bytes` from `count` pieces to twice that. All loads come first, so the ranges may overlap.
template <class T, size_t size, size_t count>
[[gnu::always_inline]] inline void moveEnds(char* to, const char* from, size_t bytes) {
  using P = Piece<T, size>;
  const typename P::Vector first = reinterpret_cast<const P*>(from)->elements;
  const typename P::Vector last = reinterpret_cast<const P*>(from + bytes - size)->elements;
  if constexpr (count > 1) moveEnds<T, size, count - 1>(to + size, from + size, bytes - (2 * size));
  reinterpret_cast<P*>(to)->elements = first;
  reinterpret_cast<P*>(to + bytes - size)->elements = last;
}

// It keeps the compiler from turning the loop around it into a call of the C library.
inline void keepLoop() { std::atomic_signal_fence(std::memory_order_seq_cst); }

// The stores of the loops are aligned, and the two ends are moved around them.
template <class T>
struct LongMove {
  template <size_t size>
  [[gnu::always_inline]] static void run(char* to, const char* from, size_t bytes) {
    if (bytes <= 2 * size) return moveEnds<T, size, 1>(to, from, bytes);
    if (bytes <= 4 * size) return moveEnds<T, size, 2>(to, from, bytes);
    if (bytes <= 8 * size) return moveEnds<T, size, 4>(to, from, bytes);
    using P = Piece<T, size>;
    constexpr size_t step = 4 * size;
    const typename P::Vector first = reinterpret_cast<const P*>(from)->elements;
    const typename P::Vector last = reinterpret_cast<const P*>(from + bytes - size)->elements;
    const auto address = reinterpret_cast<uintptr_t>(to);
    size_t start = size - (address % size);
    size_t end = start + ((bytes - start) / size * size);
    if (address - reinterpret_cast<uintptr_t>(from) >= bytes) {
      for (; start + step <= end; start += step, keepLoop()) moveEnds<T, size, 2>(to + start, from + start, step);
      for (; start < end; start += size, keepLoop()) moveEnds<T, size, 1>(to + start, from + start, size);
    } else {
      for (; start + step <= end; end -= step, keepLoop())
        moveEnds<T, size, 2>(to + end - step, from + end - step, step);
      for (; start < end; end -= size, keepLoop()) moveEnds<T, size, 1>(to + end - size, from + end - size, size);
    }
    reinterpret_cast<P*>(to)->elements = first;
    reinterpret_cast<P*>(to + bytes - size)->elements = last;
  }
};

template <class T>
struct LongFill {
  template <size_t size>
  [[gnu::always_inline]] static void run(char* to, T element, size_t bytes) {
    using P = Piece<T, size>;
    const typename P::Vector elements = typename P::Vector{} + element;
    reinterpret_cast<P*>(to)->elements = elements;
#pragma GCC unroll 4
    for (size_t done = size - (reinterpret_cast<uintptr_t>(to) % size); done + size < bytes; done += size, keepLoop())
      reinterpret_cast<P*>(to + done)->elements = elements;
    reinterpret_cast<P*>(to + bytes - size)->elements = elements;
  }
};

template <class T>
void fillElementsOf(char* to, uint8_t value, size_t bytes) {
  const auto element = static_cast<T>(UINT64_MAX / UINT8_MAX * value);
  if (bytes > widestVector) return runWithWidestVectors<LongFill<T>>(to, element, bytes);
  for (size_t done = 0; done < bytes; done += sizeof(T), keepLoop()) *reinterpret_cast<T*>(to + done) = element;
}

size_t elementSizeDividing(uintptr_t bits) { return size_t{1} << std::countr_zero(bits | sizeof(uint64_t)); }

}  // namespace

template <class T>
void moveElementsOf(void* target, const void* source, int64_t count) {
  auto* to = static_cast<char*>(target);
  const auto* from = static_cast<const char*>(source);
  const auto bytes = static_cast<size_t>(count);
  if (bytes > widestVector)
    return sizeof(T) == 1 ? void(std::memmove(to, from, bytes)) : runWithWidestVectors<LongMove<T>>(to, from, bytes);
  if (bytes > 2 * narrowestVector) return moveEnds<T, narrowestVector, 2>(to, from, bytes);
  if (bytes >= narrowestVector) return moveEnds<T, narrowestVector, 1>(to, from, bytes);
  if (bytes >= 8) return moveEnds<T, 8, 1>(to, from, bytes);
  if constexpr (sizeof(T) <= 4) {
    if (bytes >= 4) return moveEnds<T, 4, 1>(to, from, bytes);
  }
  if constexpr (sizeof(T) <= 2) {
    if (bytes >= 2) return moveEnds<T, 2, 1>(to, from, bytes);
  }
  if (sizeof(T) == 1 && bytes == 1) *to = *from;
}
template void moveElementsOf<uint32_t>(void*, const void*, int64_t);
template void moveElementsOf<uint64_t>(void*, const void*, int64_t);

Mover moverFor(size_t elementSize) {
  static constexpr std::array<Mover, 4> movers{moveElementsOf<uint8_t>, moveElementsOf<uint16_t>,
                                               moveElementsOf<uint32_t>, moveElementsOf<uint64_t>};
  return movers[std::countr_zero(elementSize)];
}

void moveWhole(void* to, const void* from, size_t bytes) {
  const uintptr_t bits = reinterpret_cast<uintptr_t>(to) | reinterpret_cast<uintptr_t>(from) | bytes;
  moverFor(elementSizeDividing(bits))(to, from, static_cast<int64_t>(bytes));
}

void fillWhole(void* to, uint8_t value, size_t bytes) {
  switch (elementSizeDividing(reinterpret_cast<uintptr_t>(to) | bytes)) {
    case 1: std::memset(to, value, bytes); break;
    case 2: fillElementsOf<uint16_t>(static_cast<char*>(to), value, bytes); break;
    case 4: fillElementsOf<uint32_t>(static_cast<char*>(to), value, bytes); break;
    default: fillElementsOf<uint64_t>(static_cast<char*>(to), value, bytes); break;
  }
}

}  // namespace thresher
