// What SIGQUIT and jstack print.
#pragma once

#include <string>

#include "vm/threads/Thread.h"

namespace thresher {

Result<std::string> threadDump(Thread& thread, bool withSynchronizers);
void printThreadDump(Thread& thread);

}  // namespace thresher
