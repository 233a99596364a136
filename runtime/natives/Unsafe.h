// What JNI shares with Unsafe.
#pragma once

#include "vm/objects/Class.h"
#include "vm/support/Result.h"

namespace thresher {

// An instance on which no constructor has run. Initialises the class, or raises InstantiationException.
Result<Object*> allocateUnconstructed(Thread& thread, Class& type);

}  // namespace thresher
