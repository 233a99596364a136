// Searching a string for a character or for a part.
#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <limits>

#include "vm/leaves/Elements.h"
#include "vm/leaves/PortableVectors.h"
#include "vm/leaves/Rows.h"
#include "vm/support/WidestVectors.h"

namespace thresher::leaves {
namespace searches {
namespace {

int64_t positionOf(const void* found, Array& array) {
  return found == nullptr ? -1 : static_cast<const uint8_t*>(found) - array.data<uint8_t>();
}

int64_t findByte(Array* array, int32_t wanted, int32_t start, int32_t end) {
  const Latin1 text(array, start, std::max(int64_t{0}, int64_t{end} - start));
  if (!text) return Leaf::refused;
  if (start != 0 || text.empty() || text.size() > sizeof(uintptr_t))
    return positionOf(std::memchr(text.data(), wanted, text.size()), *array);
  // A short string is often a set of characters to look one up in. Arrays are filled up to a whole word.
  constexpr uintptr_t ones = UINTPTR_MAX / UINT8_MAX;
  constexpr uintptr_t lows = ones * INT8_MAX;
  const uintptr_t differences = *array->data<uintptr_t>() ^ (ones * static_cast<uint8_t>(wanted));
  const uintptr_t matches = ~(((differences & lows) + lows) | differences | lows);
  const int at =
      (std::endian::native == std::endian::little ? std::countr_zero(matches) : std::countl_zero(matches)) / 8;
  return at < end ? at : -1;
}

// Tries a vector's worth of places at once for the part's first and last character. As in the library, the worst case
// is the product of the lengths.
template <class T, class Part>
int64_t search(const std::span<T> text, const std::span<Part> part) {
  using Vector = typename VectorOf<T, narrowestVector>::Type;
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

// Counts the characters of the vectors that come before the first with that one.
struct VectorsWithout {
  template <size_t size>
  [[gnu::always_inline]] static size_t run(const uint16_t* text, size_t count, uint16_t unit) {
    constexpr size_t lanes = size / sizeof unit;
    size_t done = 0;
    for (typename VectorOf<uint16_t, size>::Type vector; count - done >= lanes; done += lanes) {
      std::memcpy(&vector, text + done, size);
      const auto matches = vector == unit;
      if (hasAnyBit(matches)) break;
    }
    return done;
  }
};

int64_t findChar(Array* array, int32_t wanted, int32_t start, int32_t end) {
  const Utf16 text(array, start, int64_t{end} - start);
  if (!text || wanted < 0 || wanted > UINT16_MAX) return Leaf::refused;
  auto unit = static_cast<uint16_t>(wanted);
  const size_t skipped =
      text.size_bytes() < widestVector ? 0 : runWithWidestVectors<VectorsWithout>(text.data(), text.size(), unit);
  const int64_t found = search(text.subspan(skipped), std::span<uint16_t>(&unit, 1));
  return found < 0 ? found : start + static_cast<int64_t>(skipped) + found;
}

template <class Text, class Part>
int64_t findPart(Array* array, int32_t end, Array* wanted, int32_t wantedLength, int32_t start) {
  const Text text(array, start, int64_t{end} - start);
  const Part part(wanted, 0, wantedLength);
  if (!text || part.empty()) return Leaf::refused;
  const int64_t found = search(text, part);
  return found < 0 ? found : start + found;
}

}  // namespace
}  // namespace searches

std::span<const Leaf> searchRows() {
  using namespace searches;
  constexpr std::string_view latin1 = "java/lang/StringLatin1";
  constexpr std::string_view utf16 = "java/lang/StringUTF16";
  static const std::array rows{
      plain<findByte>(latin1, "indexOfChar", "([BIII)I"),
      plain<findPart<Latin1, Latin1>>(latin1, "indexOf", "([BI[BII)I"),
      plain<findChar>(utf16, "indexOfChar", "([BIII)I"),
      plain<findPart<Utf16, Utf16>>(utf16, "indexOf", "([BI[BII)I"),
      plain<findPart<Utf16, Latin1>>(utf16, "indexOfLatin1", "([BI[BII)I"),
  };
  return rows;
}

}  // namespace thresher::leaves
