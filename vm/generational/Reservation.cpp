#include "vm/generational/Reservation.h"

#include <sys/mman.h>

#include <utility>

#include "vm/support/Bits.h"
#include "vm/support/Pages.h"

namespace thresher::generational {

bool Reservation::reserve(size_t bytes, uintptr_t hint) {
  void* start =
      mmap(reinterpret_cast<void*>(hint), bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) return false;
  start_ = reinterpret_cast<uintptr_t>(start);
  reserved_ = bytes;
  return true;
}

void Reservation::cancel() {
  if (start_ != 0) munmap(reinterpret_cast<void*>(std::exchange(start_, 0)), reserved_);
}

bool Reservation::commit(size_t bytes) {
  bytes = alignUp(bytes, pageSize());
  if (bytes <= committed_) return true;
  if (mprotect(reinterpret_cast<void*>(start_ + committed_), bytes - committed_, PROT_READ | PROT_WRITE) != 0)
    return false;
  committed_ = bytes;
  return true;
}

}  // namespace thresher::generational
