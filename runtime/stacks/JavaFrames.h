// A thread's frames, with what a debugger can do to each.
#pragma once

#include <cstdint>

#include "vm/heap/Roots.h"
#include "vm/threads/Frame.h"
#include "vm/threads/Thread.h"

namespace thresher {

struct JavaFrame {
  [[nodiscard]] bool isInterpreted() const { return record->code == &record->code->method->interpreted; }

  Method* method;
  int32_t bci;                // -1 in a native method
  Frame* record;              // inlined frames share one
  Slot* locals;               // null unless it is interpreted: see shark/support/CompiledLocals.h
  bool canLeave;              // it is interpreted, or will be before its next instruction if its code is invalidated
  uint16_t inlinedDepth = 0;  // how many frames of its record are further in
};

// The innermost first, hidden ones too. The thread is the caller, or paused.
RootVector<JavaFrame> framesOf(const Thread& thread, size_t limit = SIZE_MAX);
int32_t frameCountOf(const Thread& thread);

}  // namespace thresher
