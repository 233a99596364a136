// SHA-256, for the keys and checksums of what is kept between runs.
#pragma once

#include <nettle/sha2.h>

#include <array>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <type_traits>

namespace thresher {

using Digest = std::array<uint8_t, SHA256_DIGEST_SIZE>;

// Numbers go in as this machine holds them.
class Hasher {
 public:
  Hasher() { sha256_init(&state_); }

  Hasher& addBytes(const void* start, size_t size) {
    if (size != 0) sha256_update(&state_, size, static_cast<const uint8_t*>(start));
    return *this;
  }
  template <class T>
    requires(std::has_unique_object_representations_v<T> && !std::is_convertible_v<T, std::string_view>)
  Hasher& add(const T& value) {
    return addBytes(&value, sizeof(T));
  }
  Hasher& add(std::string_view text) { return add(uint64_t{text.size()}).addBytes(text.data(), text.size()); }

  Digest finish() {
    Digest digest;
    sha256_digest(&state_, digest.size(), digest.data());
    return digest;
  }

 private:
  sha256_ctx state_{};
};

// The first 64 bits, for hash tables and quick rejection.
inline uint64_t truncatedDigest(const Digest& digest) {
  uint64_t start = 0;
  std::memcpy(&start, digest.data(), sizeof(start));
  return start;
}

}  // namespace thresher
