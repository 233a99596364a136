#pragma once

#include <cstdint>
#include <cstdlib>

#include "vm/support/Bits.h"
#include "vm/support/Pages.h"
#include "vm/support/Settings.h"

namespace thresher {

// Call this before allocating megabytes in small pieces. glibc grows a thread's arena by a system call and a page fault
// at a time. Freeing one large mmap'd block raises its mmap and trim thresholds, so the next large block comes from the
// arena and stays there. That works up to 32 MB.
inline void widenMallocArena(size_t bytes) {
  void* volatile piece = std::malloc(bytes + pageSize());
  std::free(piece);
  piece = std::malloc(bytes);
  if (piece == nullptr) return;
  if (!settings.hugePages) return std::free(piece);
  preferHugePages(piece, bytes);
  // What comes before the first huge page would cost a fault for each small one, so it is kept from use.
  const auto start = reinterpret_cast<uintptr_t>(piece);
  [[maybe_unused]] static thread_local void* volatile skipped = nullptr;
  skipped = std::realloc(piece, alignUp(start + 1, usualHugePage) - start);
}

}  // namespace thresher
