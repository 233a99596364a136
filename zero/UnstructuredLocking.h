// JVMS 2.11.10, for the methods whose locking cannot be seen to balance: a frame leaves only the monitors that it has
// entered, and leaves them all. A marker among the thread's held monitors shows where the frame's begin.
#pragma once

#include "vm/threads/Thread.h"
#include "zero/Translation.h"

namespace thresher::zero {

void beginMonitors(Thread& thread, const ZeroFrame& frame);
Result<void> exitOwnMonitor(Thread& thread, Object& object);
// Before a return, which still has to release the method's lock.
Result<void> endMonitors(Thread& thread, const ZeroFrame& frame);
// As an exception leaves the frame. It releases the method's lock too.
Result<void> abandonMonitors(Thread& thread, ZeroFrame& frame);

}  // namespace thresher::zero
