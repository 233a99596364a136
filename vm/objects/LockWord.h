// The 32 bits after an object's class, which hold its lock and its identity hash. Below the top bit:
//
//   thin       owner (22 bits) | shared | times entered (6 bits) | 00
//   hashed     seed of the hash (29 bits)                        | 10
//   inflated   index of the monitor (30 bits)                    |  1
//
// A new object's word is 0. A thin word that has an owner and no entries is unlocked, but biased to that thread
// (vm/threads/Bias.h). One that is shared has had two threads want it, and is not biased again.
//
// An object that is both locked and hashed has a monitor, which holds the seed.
//
// The top bit is set in every old object that holds references. A store into an object without it needs no write
// barrier. Only a pause sets it.
#pragma once

#include <atomic>
#include <cstdint>

namespace thresher::lockword {

constexpr uint32_t oldBit = 1U << 31;

constexpr unsigned tagBits = 2;
constexpr uint32_t tagMask = 3;
constexpr uint32_t inflatedBit = 1;
constexpr uint32_t hashedTag = 2;

constexpr uint32_t oneEntry = 1U << tagBits;
constexpr uint32_t sharedBit = 1U << 8;
constexpr unsigned ownerShift = 9;
constexpr uint32_t ownerMask = ~uint32_t{0} << ownerShift & ~oldBit;
constexpr uint32_t entriesMask = sharedBit - oneEntry;

constexpr bool isInflated(uint32_t word) { return (word & inflatedBit) != 0; }
constexpr bool isHashed(uint32_t word) { return (word & tagMask) == hashedTag; }
constexpr bool isThin(uint32_t word) { return (word & tagMask) == 0; }
constexpr bool isThinAndUnlocked(uint32_t word) { return (word & (entriesMask | tagMask)) == 0; }

// Of a thin word that has an entry: what it is with one less. Only a shared one loses its owner.
constexpr uint32_t afterExit(uint32_t word) {
  return (word & (sharedBit | entriesMask)) == (sharedBit | oneEntry) ? word & (oldBit | sharedBit) : word - oneEntry;
}

// The bits that equal a thread's own if the word is thin and that thread's, and has room for an entry.
constexpr uint32_t reentryMask = ownerMask | (sharedBit >> 1) | tagMask;

// It spreads the seeds over all 31 bits.
constexpr uint32_t hashMultiplier = 0x9E3779B1;
constexpr int32_t hashOf(uint32_t hashedWord) {
  return static_cast<int32_t>((hashedWord >> tagBits) * hashMultiplier & INT32_MAX);
}

// An object's word, shown without its top bit.
class Access {
 public:
  explicit Access(std::atomic<uint32_t>& word) : word_(word) {}

  [[nodiscard]] uint32_t load() const { return word_.load(std::memory_order_acquire) & ~oldBit; }
  // As compare_exchange_strong.
  bool exchange(uint32_t& expected, uint32_t value, std::memory_order order = std::memory_order_seq_cst) const {
    const uint32_t age = word_.load(std::memory_order_relaxed) & oldBit;
    uint32_t found = expected | age;
    const bool isExchanged = word_.compare_exchange_strong(found, value | age, order);
    expected = found & ~oldBit;
    return isExchanged;
  }

  // These two keep the top bit, and are for the thread that has the word to itself.
  [[nodiscard]] uint32_t loadWhole() const { return word_.load(std::memory_order_relaxed); }
  void storeWhole(uint32_t value, std::memory_order order) const { word_.store(value, order); }

  [[nodiscard]] bool isOld() const { return (word_.load(std::memory_order_relaxed) & oldBit) != 0; }
  // These two are for a pause.
  void setOld() const { word_.store(word_.load(std::memory_order_relaxed) | oldBit, std::memory_order_relaxed); }
  void reset(uint32_t value) const { word_.store(value | (isOld() ? oldBit : 0), std::memory_order_relaxed); }

 private:
  std::atomic<uint32_t>& word_;
};

}  // namespace thresher::lockword
