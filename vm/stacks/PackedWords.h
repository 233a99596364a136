// A copy of some memory, without the words that are zero. That is about half of a stack whose dead words are cleared.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

namespace thresher {

class PackedWords {
 public:
  using Words = std::span<uintptr_t>;

  PackedWords() = default;
  // Throws std::bad_alloc.
  PackedWords(Words first, Words second);

  // Into ranges that are as long as those were, and all zero. The second may be left empty.
  void unpack(Words first, Words second) const;
  [[nodiscard]] size_t bytes() const { return data_ == nullptr ? 0 : data_[0] * sizeof(uintptr_t); }

 private:
  // Its own length. Then, for each group of as many words as a word has bits, a mask and the words that it names.
  std::unique_ptr<uintptr_t[]> data_;
};

}  // namespace thresher
