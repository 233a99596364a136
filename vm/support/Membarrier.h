// The kernel's membarrier, which has every processor that runs a thread of this process run a barrier.
#pragma once

#include <cstdint>

namespace thresher {

enum class Barrier : uint8_t {
  Memory,
  Instructions,  // each also drops the instructions that it has fetched ahead
};

// Whether the kernel will run such barriers. The first call for each takes it ten milliseconds or more, and holds up
// the process's exit, unless the process has only one thread.
bool registerFor(Barrier barrier);
// False if the kernel refuses.
[[nodiscard]] bool runOnAllProcessors(Barrier barrier);

}  // namespace thresher
