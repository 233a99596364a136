// For a scope, a thread's value stack goes on in a piece of root memory. Compiled code takes no room on that stack, so
// the frames that it gives back to the interpreter may find it full, and they must run all the same.
#pragma once

#include <cstddef>

#include "vm/heap/Roots.h"
#include "vm/threads/StackReserve.h"
#include "vm/threads/Thread.h"

namespace thresher {

class ValueStackExtension {
 public:
  ValueStackExtension(Thread& thread, size_t slotCount)
      : thread_(thread),
        slots_(slotCount + (stackReserveBytes / sizeof(Slot))),
        top_(thread.valueTop),
        limit_(thread.valueLimit),
        isFirst_(thread.topBeforeExtension == nullptr) {
    if (isFirst_) thread.topBeforeExtension = top_;
    thread.valueTop = slots_.data();
    thread.valueLimit = slots_.data() + slotCount;
  }
  ValueStackExtension(const ValueStackExtension&) = delete;
  ValueStackExtension& operator=(const ValueStackExtension&) = delete;
  ~ValueStackExtension() {
    thread_.valueTop = top_;
    thread_.valueLimit = limit_;
    if (isFirst_) thread_.topBeforeExtension = nullptr;
  }

 private:
  Thread& thread_;
  RootVector<Slot> slots_;
  Slot* top_;
  Slot* limit_;
  bool isFirst_;
};

}  // namespace thresher
