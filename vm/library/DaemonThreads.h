// Java threads that the VM makes for itself.
#pragma once

#include <string_view>

#include "vm/support/Result.h"

namespace thresher {

class Object;
class Thread;

// Does for a thread that the VM has made what Thread.start does, in the releases whose groups list their threads.
Result<void> addToGroup(Thread& thread, Object& object);
// Starts a daemon Java thread in the system group, which runs `body` in place of Thread.run.
Result<void> startDaemonThread(Thread& starter, std::string_view name, void (*body)(Thread&), bool isHidden = false);

}  // namespace thresher
