// Clears the registers of a stopped thread's frames that hold nothing the program can use, before the collector scans
// the value stack.
#pragma once

#include "vm/code/Engines.h"

namespace thresher::zero {

void clearDeadRegisters(Thread& thread, KeptLocals kept);

}  // namespace thresher::zero
