#pragma once

#include <cstdlib>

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
  if (settings.hugePages) preferHugePages(piece, bytes);
  std::free(piece);
}

}  // namespace thresher
