#pragma once

#include <cstdlib>

#include "vm/support/Pages.h"

namespace thresher {

// For a thread that is about to take megabytes in small pieces. malloc grows a thread's arena by a system call and a
// fault for each page. After one large piece has come and gone by mmap, it serves the next from the arena, and keeps
// the room. That holds up to 32 MB.
inline void widenMallocArena(size_t bytes) {
  void* volatile piece = std::malloc(bytes + pageSize());
  std::free(piece);
  piece = std::malloc(bytes);
  if (piece == nullptr) return;
  preferHugePages(piece, bytes);
  std::free(piece);
}

}  // namespace thresher
