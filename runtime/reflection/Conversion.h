// The conversions that reflection applies to arguments and array elements (JLS 5.1.2 and 5.1.8).
#pragma once

#include "vm/objects/Object.h"
#include "vm/support/Result.h"

namespace thresher {

class Thread;

// Each raises IllegalArgumentException if there is no such conversion. `to` is primitive.
Result<Slot> widen(Thread& thread, Slot value, BasicType from, BasicType to);
Result<Slot> unboxAndWiden(Thread& thread, Object* box, BasicType to);

}  // namespace thresher
