// While one of these exists, its thread reads zeros from a mapped file that has been truncated, and does not die of
// SIGBUS. The page stays zero, so use it only for data that is checked against a digest and can be done without.
#pragma once

#include <sys/mman.h>

#include <atomic>
#include <cstdint>
#include "vm/support/Pages.h"

namespace thresher {

class TruncationGuard {
 public:
  TruncationGuard() { depth_++; }
  TruncationGuard(const TruncationGuard&) = delete;
  TruncationGuard& operator=(const TruncationGuard&) = delete;
  ~TruncationGuard() { depth_--; }

  // For the signal's handler. False if the fault is not of this kind.
  static bool absorbFault(void* address) {
    void* page = pageOf(address);
    return depth_ > 0 && mmap(page, pageSize(), PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == page;
  }

 private:
  static inline thread_local std::atomic<int> depth_{0};
};

}  // namespace thresher
