// How large the two stacks of a thread or a continuation are.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "vm/support/Settings.h"

namespace thresher {

// Below the stack limit, for the VM, signal handlers and natives, some of which have buffers of 64 KB.
constexpr size_t nativeReserve = size_t{192} << 10;
// Above the value stack's limit, for the reserve, and so that a frame may be begun before it is found not to fit.
constexpr size_t valueStackSlack = size_t{64} << 10;

constexpr uint64_t largestStack = uint64_t{1} << 30;

// What Java may use of the native stack. With no request, -Xss decides.
inline uint64_t stackSizeFor(int64_t requested) {
  const uint64_t wanted = requested > 0 ? static_cast<uint64_t>(requested) : settings.threadStackSize;
  return std::clamp<uint64_t>(wanted, nativeReserve, largestStack);
}

constexpr size_t valueStackFor(uint64_t stackBytes) { return std::max(stackBytes, uint64_t{256} << 10); }

}  // namespace thresher
