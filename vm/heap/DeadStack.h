// The collector scans frames whole, and a part that is never written still holds what an earlier call left there.
#pragma once

#include <array>
#include <cstddef>
#include <cstring>

namespace thresher::heap {

// Zeroes the stack that the caller's next calls will use. The caller answers for the room.
template <size_t Bytes>
[[gnu::noinline]] void wipeStackBelow() {
  std::array<std::byte, Bytes> below;
  explicit_bzero(below.data(), below.size());
}

}  // namespace thresher::heap
