// Sorting arrays of numbers, by radix. The library's quicksort mispredicts a branch for most elements at each level.
//
// The leaf stands for the quicksort's recursive step, so that splits what is too long for the cache. All passes read
// from buffers of the leaf's own: another thread may change the array, but not where an element goes.
#include <algorithm>
#include <array>
#include <atomic>
#include <climits>
#include <memory>
#include <new>
#include <numeric>
#include <type_traits>

#include "vm/leaves/Elements.h"
#include "vm/leaves/Rows.h"

namespace thresher::leaves {
namespace sorting {
namespace {

constexpr size_t leastPerDigit = 48;  // elements
constexpr size_t mostBytes = size_t{512} << 10;
// With fewer descents or ascents than this part, the elements are in long runs, which the library merges sooner.
constexpr size_t disorderFraction = 16;

// An unsigned number in the same order as the element. The library has taken out NaNs and negative zeros.
template <class T, class Bits>
Bits keyOf(Bits element) {
  constexpr Bits sign = Bits{1} << ((sizeof(Bits) * CHAR_BIT) - 1);
  return std::is_floating_point_v<T> && (element & sign) != 0 ? ~element : element ^ sign;
}

template <class T, class Bits>
bool isInRuns(std::span<const Bits> elements) {
  size_t descents = 0;
  for (size_t i = 1; i < elements.size(); i++) descents += keyOf<T>(elements[i]) < keyOf<T>(elements[i - 1]) ? 1 : 0;
  return std::min(descents, elements.size() - descents) < elements.size() / disorderFraction;
}

// `room` is for twice as many.
template <class T, class Bits>
void sortByDigits(std::span<Bits> elements, Bits* room) {
  const size_t count = elements.size();
  const auto digitOf = [](Bits element, size_t place) -> uint8_t { return keyOf<T>(element) >> (place * CHAR_BIT); };
  std::span<Bits> from(room, count);
  std::span<Bits> to(room + count, count);
  std::ranges::copy(elements, from.begin());
  std::array<std::array<uint32_t, UINT8_MAX + 1>, sizeof(Bits)> counts{};
  for (const Bits element : from) {
#pragma GCC unroll 8
    for (size_t place = 0; place < sizeof(Bits); place++) counts[place][digitOf(element, place)]++;
  }
  for (size_t place = 0; place < sizeof(Bits); place++) {
    auto& next = counts[place];
    if (next[digitOf(from[0], place)] == count) continue;
    std::exclusive_scan(next.begin(), next.end(), next.begin(), uint32_t{0});
    for (const Bits element : from) to[next[digitOf(element, place)]++] = element;
    std::swap(from, to);
  }
  for (size_t i = 0; i < count; i++) std::atomic_ref(elements[i]).store(from[i], std::memory_order_relaxed);
}

template <class T>
int64_t sort(Object* /*sorter*/, Array* array, int32_t /*depth*/, int32_t low, int32_t high) {
  using Bits = std::conditional_t<sizeof(T) == sizeof(uint32_t), uint32_t, uint64_t>;
  const Elements<Bits> elements(array, low, int64_t{high} - low);
  if (elements.size() < leastPerDigit * sizeof(T) || elements.size_bytes() > mostBytes || isInRuns<T, Bits>(elements))
    return Leaf::refused;
  const std::unique_ptr<Bits[]> room(new (std::nothrow) Bits[2 * elements.size()]);
  if (room == nullptr) return Leaf::refused;
  workThrough(elements.size_bytes(), [&] { sortByDigits<T, Bits>(elements, room.get()); });
  return 0;
}

}  // namespace
}  // namespace sorting

std::span<const Leaf> sortingRows() {
  using sorting::sort;
  constexpr std::string_view quicksort = "java/util/DualPivotQuicksort";
  static const std::array rows{
      framed<sort<int32_t>>(quicksort, "sort", "(Ljava/util/DualPivotQuicksort$Sorter;[IIII)V"),
      framed<sort<int64_t>>(quicksort, "sort", "(Ljava/util/DualPivotQuicksort$Sorter;[JIII)V"),
      framed<sort<float>>(quicksort, "sort", "(Ljava/util/DualPivotQuicksort$Sorter;[FIII)V"),
      framed<sort<double>>(quicksort, "sort", "(Ljava/util/DualPivotQuicksort$Sorter;[DIII)V"),
  };
  return rows;
}

}  // namespace thresher::leaves
