// The interpreter's side of vm/code/Debugger.h. Each function takes the top frame, whose position is set.
#pragma once

#include "vm/code/Debugger.h"
#include "vm/support/Result.h"
#include "zero/Translation.h"

namespace thresher::zero {

// The frame has every operand at home. Gives the operation at which it goes on.
Operation* switchToWatched(Thread& thread, ZeroFrame& frame, uint32_t bci);
// The same for a frame that has come to a Trap.
Operation* leaveTrap(Thread& thread, ZeroFrame& frame);

// For a Watch or a Returning. Null if the frame is to return `result` at once, and holds no monitor any longer.
Result<Operation*> consultDebugger(Thread& thread, ZeroFrame& frame, bool isReturning, Slot& result);

}  // namespace thresher::zero
