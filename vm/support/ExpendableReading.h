// While one exists, its thread reads zeros from a mapped file that has been cut short, and does not die of SIGBUS.
// The page stays blank, so this is for data that is checked, and can be done without.
#pragma once

#include <sys/mman.h>

#include <atomic>
#include <cstdint>
#include "vm/support/Pages.h"

namespace thresher {

class ExpendableReading {
 public:
  ExpendableReading() { depth_++; }
  ExpendableReading(const ExpendableReading&) = delete;
  ExpendableReading& operator=(const ExpendableReading&) = delete;
  ~ExpendableReading() { depth_--; }

  // For the signal's handler. False if the fault is not of this kind.
  static bool absorbFault(void* address) {
    void* page = pageOf(address);
    return depth_ > 0 && mmap(page, pageSize(), PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == page;
  }

 private:
  static inline thread_local std::atomic<int> depth_{0};
};

}  // namespace thresher
