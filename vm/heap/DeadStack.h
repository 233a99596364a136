// The collector scans frames whole, and a part that is never written still holds what an earlier call left there.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace thresher::heap {

// Zeroes the stack that the caller's next calls will use. The caller answers for the room.
template <size_t Bytes>
[[gnu::noinline]] void wipeStackBelow() {
  std::array<std::byte, Bytes> below;
  explicit_bzero(below.data(), below.size());
}

// The same, and gives `result`. It saves no register, so as a tail call it leaves nothing at all behind.
template <size_t Bytes>
[[gnu::noinline]] uint64_t wipeStackAndGive(uint64_t result) {
  std::array<uintptr_t, Bytes / sizeof(uintptr_t)> below;
  for (volatile uintptr_t& word : below) word = 0;
  return result;
}

}  // namespace thresher::heap
