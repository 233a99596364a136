// Sleeping, parking and interrupts, all of the platform thread: the library passes a virtual thread's on to its
// carrier. The interrupt flag is the library's field; the VM reads it and wakes the thread.
#pragma once

#include <cstdint>

#include "vm/threads/Carrier.h"
#include "vm/threads/Thread.h"

namespace thresher {

// Of a thread that is blocked, too. Does nothing until the thread has its object.
void setStatus(Thread& thread, ThreadStatus status);

bool isInterrupted(Thread& thread);
// Clears the flag, and says whether it was set.
bool takeInterrupt(Thread& thread);
// Ends any sleep, wait or park of `target`, a java.lang.Thread whose flag is set.
void wakeInterrupted(Object& target);

// Thread.sleep, with its exceptions.
Result<void> sleepFor(Thread& thread, int64_t millis);
Result<void> sleepForNanos(Thread& thread, int64_t nanos);

// Unsafe.park: `time` is in milliseconds since the epoch, or else in nanoseconds from now, where 0 is for ever.
void park(Thread& thread, bool isAbsolute, int64_t time);
void unpark(Object& target);

}  // namespace thresher
