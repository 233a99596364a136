// What SIGQUIT and jstack print.
#pragma once

#include <string>

#include "vm/threads/Thread.h"

namespace thresher {

Result<std::string> threadDump(Thread& thread);
void printThreadDump(Thread& thread);

}  // namespace thresher
