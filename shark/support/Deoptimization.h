// Leaving compiled code for the interpreter. It is a call like any other, so no frame is ever patched from outside.
#pragma once

#include "vm/code/CompiledCode.h"

namespace thresher::shark {

// Helper::Deoptimize. Unlinks the caller's frame and gives the result that it is to return.
Slot deoptimize(Thread* thread, CompiledCode* code, Slot record, Slot values);

}  // namespace thresher::shark
