// The kernel's pages, whose size only the running process knows.
#pragma once

#include <unistd.h>

#include <cstddef>
#include <cstdint>

namespace thresher {

inline size_t pageSize() { return sysconf(_SC_PAGESIZE); }
inline void* pageOf(void* address) {
  return static_cast<char*>(address) - (reinterpret_cast<uintptr_t>(address) % pageSize());
}

}  // namespace thresher
