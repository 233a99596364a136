// Wrapping primitive values in Integer and its kin, as reflection and method handles need.
#pragma once

#include "vm/objects/Object.h"
#include "vm/support/Result.h"

namespace thresher {

class Thread;

// A reference is its own box; void's is null.
Result<Object*> box(Thread& thread, BasicType type, Slot value);

struct Unboxed {
  BasicType type;  // Reference if the object is not a box
  Slot value;
};
Unboxed unbox(Object& object);

}  // namespace thresher
