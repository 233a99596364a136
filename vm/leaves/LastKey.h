// A copy of the key for which a library's context was prepared, so that the next call with that key need not do it
// again.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <span>
#include <utility>

namespace thresher::leaves {

class LastKey {
 public:
  LastKey() = default;
  LastKey(const LastKey&) = delete;
  LastKey& operator=(const LastKey&) = delete;
  ~LastKey() { explicit_bzero(words_.data(), sizeof words_); }

  // Whether it is another key, which is all that the time tells. The length is 16, 24 or 32.
  [[nodiscard]] bool changeTo(std::span<const uint8_t> key) {
    uint64_t difference = std::exchange(size_, key.size()) ^ key.size();
    for (size_t i = 0; i < key.size() / sizeof(uint64_t); i++) {
      uint64_t word = 0;
      std::memcpy(&word, &key[i * sizeof word], sizeof word);
      difference |= word ^ std::exchange(words_[i], word);
    }
    return difference != 0;
  }
  [[nodiscard]] const void* data() const { return words_.data(); }

 private:
  size_t size_ = 0;
  std::array<uint64_t, 4> words_{};
};

}  // namespace thresher::leaves
