// Signals that Java handles. The handler only counts; a Java thread passes them on to jdk.internal.misc.Signal.
#pragma once

#include "vm/threads/Thread.h"

namespace thresher {

// Also has SIGQUIT print a thread dump, and makes a broken pipe or a full quota an I/O error.
Result<void> startSignalDispatcher(Thread& thread);

}  // namespace thresher
