#include <cstring>
#include <vector>

#include "test/unit/Catch.h"
#include "vm/support/WholeMoves.h"

namespace {

// Past the lengths at which any piece gives way to a loop.
constexpr size_t longestMove = 1100;

// No two bytes that are near each other are equal.
std::vector<uint64_t> numberedWords() {
  std::vector<uint64_t> words(longestMove / 2);
  for (size_t i = 0; i < words.size() * sizeof(uint64_t); i++) reinterpret_cast<uint8_t*>(words.data())[i] = i % 251;
  return words;
}

char* byteAt(std::vector<uint64_t>& words, size_t offset) { return reinterpret_cast<char*>(words.data()) + offset; }

}  // namespace

TEST_CASE("Whole moves give what memmove gives, at each length and overlap") {
  const std::vector<uint64_t> original = numberedWords();
  size_t faults = 0;
  for (const int size : {1, 2, 4, 8}) {
    for (size_t bytes = 0; bytes <= longestMove; bytes += size) {
      for (const int distance : {-1200, -264, -64, -3 * size, -size, 0, size, 3 * size, 64, 264, 1200}) {
        const size_t from = 1200 + (bytes * 5 % 64);
        const size_t to = from + distance;
        std::vector<uint64_t> expected = original;
        std::vector<uint64_t> bySize = original;
        std::vector<uint64_t> byAddress = original;
        std::memmove(byteAt(expected, to), byteAt(expected, from), bytes);
        thresher::moverFor(size)(byteAt(bySize, to), byteAt(bySize, from), static_cast<int64_t>(bytes));
        thresher::moveWhole(byteAt(byAddress, to), byteAt(byAddress, from), bytes);
        faults += bySize != expected || byAddress != expected ? 1 : 0;
      }
    }
  }
  CHECK(faults == 0);
}

TEST_CASE("A whole fill gives what memset gives, at each length and alignment") {
  const std::vector<uint64_t> original = numberedWords();
  size_t faults = 0;
  for (size_t bytes = 0; bytes <= longestMove; bytes++) {
    for (const size_t start : {0, 1, 2, 4, 8, 24, 62}) {
      std::vector<uint64_t> expected = original;
      std::vector<uint64_t> filled = original;
      std::memset(byteAt(expected, start), 0xFD, bytes);
      thresher::fillWhole(byteAt(filled, start), 0xFD, bytes);
      faults += filled != expected ? 1 : 0;
    }
  }
  CHECK(faults == 0);
}
