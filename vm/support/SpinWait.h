// Tells the processor that this thread is spinning.
#pragma once

#include <atomic>

namespace thresher {

inline void spinWait() {
#if __has_builtin(__builtin_ia32_pause)
  __builtin_ia32_pause();
#else
  std::atomic_thread_fence(std::memory_order_seq_cst);
#endif
}

}  // namespace thresher
