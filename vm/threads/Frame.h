// A thread's Java frames form one chain, whichever engine runs them.
#pragma once

#include <cstdint>

#include "vm/objects/Code.h"
#include "vm/support/FunctionRef.h"

namespace thresher {

struct Frame {
  Frame* previous;
  Code* code;
  // In a CompiledCode, a call site (vm/code/FrameMap.h), which may stand for several inlined frames. In the
  // interpreter, the address of a uint16_t that holds the bci. In a native method, nothing.
  uintptr_t position;
};

// A frame whose `code` is its method's `interpreted`.
struct InterpretedFrame : Frame {
  Slot* registers;  // the locals come first
};

// In a debuggable VM, compiled code stores its values here before it calls a method or takes a lock.
constexpr size_t homesOffsetInWords = 4;
inline Slot* homesOf(Frame& compiled) {
  return reinterpret_cast<Slot*>(reinterpret_cast<Word*>(&compiled) + homesOffsetInWords);
}

// Calls `visit` with each Java frame from `top` outwards, inlined and hidden ones too, until it returns false.
// A native method's bci is -1. The frames are the caller's own, or those of a thread in a handshake.
void walkFrames(const Frame* top, FunctionRef<bool(Method& method, int32_t bci)> visit);

}  // namespace thresher
