// Biased locking: a thread changes the thin lock words that it owns by plain stores, and stays the owner of one that it
// has left. So it locks the same object again with no atomic instruction and no fence.
//
// Another thread must first suspend the owner's bias, for all its objects at once. It clears `owner`, has the kernel
// run a fence on every processor, and waits until `isChanging` is false. The owner sets that flag before it reads
// `owner`, so it has either finished or sees that it must compare and swap. Neither thread stops, and no stack is
// searched.
//
// The bias comes back only after many exits, and twice as many whenever it was lost at once. That bounds the share of
// time that the fences take. A continuation never has one, since its context may be frozen.
#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>

#include "vm/objects/LockWord.h"

namespace thresher {

class Thread;

// Compiled code does inline what tryEnter and tryExit do.
struct Bias {
  // No word matches it under a mask that leaves out the old bit.
  static constexpr uint32_t suspended = lockword::oldBit;

  // These are false, and change nothing, unless the word is the thread's own and the bias is in force.
  bool tryEnter(lockword::Access word) {
    const Change change(*this);
    const uint32_t own = owner.load(std::memory_order_relaxed);
    const uint32_t found = word.loadWhole();
    if ((found & lockword::reentryMask) != own) return false;
    word.storeWhole(found + lockword::oneEntry, std::memory_order_relaxed);
    return true;
  }
  bool tryExit(lockword::Access word) {
    const Change change(*this);
    const uint32_t own = owner.load(std::memory_order_relaxed);
    const uint32_t found = word.loadWhole();
    if ((found & (lockword::ownerMask | lockword::tagMask)) != own || (found & lockword::entriesMask) == 0)
      return false;
    word.storeWhole(lockword::afterExit(found), std::memory_order_release);
    return true;
  }

  std::atomic<uint32_t> owner{suspended};  // otherwise Thread::thinLock
  std::atomic<bool> isChanging{false};     // no poll comes while it is true
  std::atomic<uint8_t> backoff{0};
  uint32_t exitsUntilDue = 0;  // compiled code counts them too, down to 0

 private:
  struct Change {
    explicit Change(Bias& bias) : flag(bias.isChanging) {
      flag.store(true, std::memory_order_relaxed);
      std::atomic_signal_fence(std::memory_order_seq_cst);
    }
    Change(const Change&) = delete;
    Change& operator=(const Change&) = delete;
    ~Change() {
      flag.store(false, std::memory_order_release);
      std::atomic_signal_fence(std::memory_order_seq_cst);
    }

    std::atomic<bool>& flag;
  };
};

// While the result lives, the thread with that Thread::thinLock stores into no lock word. The caller must not poll
// meanwhile.
[[nodiscard]] std::unique_lock<std::mutex> suspendBias(uint32_t thinLock);

// How many exits from now on give a thread that bias.
uint32_t exitsBeforeBias(const Bias& bias);
// The thread has left a lock without its bias, which comes back in time.
void noteUnbiasedExit(Thread& thread);

}  // namespace thresher
