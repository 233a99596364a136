// How the heap holds a reference, and the barrier on storing one. The collector chooses both before the first class is
// loaded, and compiled code gets them as data.
//
// A compressed reference is the address divided by the alignment of cells, in 32 bits. So null is 0, and decoding is a
// shift. Frames, handles and the VM's own structures hold whole addresses.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "vm/classfile/BasicType.h"

namespace thresher {

class Object;

constexpr unsigned cellAlignmentShift = 3;
constexpr size_t cellAlignment = size_t{1} << cellAlignmentShift;
// Every object and every class lies below this, if references are compressed.
constexpr uint64_t compressedAddressLimit = uint64_t{1} << (32 + cellAlignmentShift);

constexpr unsigned cardShift = 8;
constexpr uint8_t dirtyCard = 1;

struct HeapFormat {
  uint32_t referenceSize = sizeof(void*);
  // The card of an address is the byte at cardBase + (address >> cardShift). With 0 there is no barrier.
  uintptr_t cardBase = 0;
};
inline HeapFormat heapFormat;

inline size_t referenceSize() { return sizeof(void*) == sizeof(uint32_t) ? sizeof(void*) : heapFormat.referenceSize; }
inline bool compressesReferences() { return referenceSize() < sizeof(void*); }

// Bytes in a field or an array element.
inline size_t sizeInHeap(BasicType type) { return type == BasicType::Reference ? referenceSize() : sizeOf(type); }

inline uint32_t compress(const void* address) { return reinterpret_cast<uintptr_t>(address) >> cellAlignmentShift; }
inline void* decompress(uint32_t bits) { return reinterpret_cast<void*>(uintptr_t{bits} << cellAlignmentShift); }

// For code that is compiled once for each width of reference.
template <class Bits>
void* decodeReference(Bits bits) {
  return sizeof(Bits) < sizeof(void*) ? decompress(bits) : reinterpret_cast<void*>(uintptr_t{bits});
}
template <class Bits>
Bits encodeReference(uintptr_t address) {
  return sizeof(Bits) < sizeof(void*) ? address >> cellAlignmentShift : address;
}

// The write barrier, for references that have been stored in these bytes since the thread last polled.
inline void markCards(const void* start, size_t bytes) {
  if (heapFormat.cardBase == 0 || bytes == 0) return;
  const auto first = reinterpret_cast<uintptr_t>(start);
  for (uintptr_t card = first >> cardShift; card <= (first + bytes - 1) >> cardShift; card++)
    std::atomic_ref(*reinterpret_cast<uint8_t*>(heapFormat.cardBase + card))
        .store(dirtyCard, std::memory_order_relaxed);
}

// A field or an element that holds a reference. All code but Shark's reaches one through this.
class ReferenceSlot {
 public:
  explicit ReferenceSlot(void* place) : place_(place) {}

  [[nodiscard]] Object* load(std::memory_order order = std::memory_order_relaxed) const {
    return static_cast<Object*>(compressesReferences() ? decompress(as<uint32_t>().load(order))
                                                       : as<void*>().load(order));
  }

  void store(Object* value, std::memory_order order = std::memory_order_relaxed) const {
    storeInYoung(value, order);
    markCards(place_, 1);
  }
  // With no barrier.
  void storeInYoung(Object* value, std::memory_order order = std::memory_order_relaxed) const {
    compressesReferences() ? as<uint32_t>().store(compress(value), order) : as<void*>().store(value, order);
  }

  // Gives what the slot held.
  Object* compareAndExchange(Object* expected, Object* value) const {
    void* found = expected;
    if (compressesReferences()) {
      uint32_t bits = compress(expected);
      as<uint32_t>().compare_exchange_strong(bits, compress(value));
      found = decompress(bits);
    } else {
      as<void*>().compare_exchange_strong(found, value);
    }
    markCards(place_, 1);
    return static_cast<Object*>(found);
  }

 private:
  template <class T>
  [[nodiscard]] std::atomic_ref<T> as() const {
    return std::atomic_ref(*static_cast<T*>(place_));
  }

  void* place_;
};

}  // namespace thresher
