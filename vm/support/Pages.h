// The kernel's pages, whose size only the running process knows.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cstddef>
#include <cstdint>

namespace thresher {

// Only speed depends on it.
constexpr size_t usualHugePage = size_t{2} << 20;

inline size_t pageSize() { return sysconf(_SC_PAGESIZE); }
inline void* pageOf(void* address) {
  return static_cast<char*>(address) - (reinterpret_cast<uintptr_t>(address) % pageSize());
}

inline void adviseWholePages(void* start, size_t bytes, int advice) {
  char* const first = static_cast<char*>(pageOf(static_cast<char*>(start) + pageSize() - 1));
  char* const end = static_cast<char*>(pageOf(static_cast<char*>(start) + bytes));
  if (first < end) madvise(first, end - first, advice);
}
inline void preferHugePages(void* start, size_t bytes) { adviseWholePages(start, bytes, MADV_HUGEPAGE); }

}  // namespace thresher
