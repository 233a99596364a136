// What SIGQUIT prints.
#pragma once

#include "vm/threads/Thread.h"

namespace thresher {

void printThreadDump(Thread& thread);

}  // namespace thresher
