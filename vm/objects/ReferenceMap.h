// Where the instances of a class hold what the collector follows. It is fixed before the class has a mirror.
#pragma once

#include <cstdint>

#include "vm/support/FixedArray.h"

namespace thresher {

struct ReferenceMap {
  enum class Shape : uint8_t {
    Small,  // `slots` says all
    Array,  // of references
    Other,  // a Reference, a large instance, or one with addresses
  };

  // Bit n: there is a reference at n times the size of one.
  uint64_t slots = 0;
  Shape shape = Shape::Small;
  bool isPinned = false;  // the VM keeps the addresses of its instances, so they never move
  // Offsets.
  FixedArray<uint32_t> beyondSlots;  // of the references that have no bit
  FixedArray<uint32_t> addresses;    // of the injected fields that may point to metadata
  FixedArray<uint32_t> statics;      // of the references in the class's own mirror
};

}  // namespace thresher
