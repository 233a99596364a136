// What Zero tells a debugger. There is one only if the settings say that the VM is debuggable.
//
// A watched method, and each method that a watched thread calls, runs a translation that reports every instruction.
// Other frames change to that one at their next label once their method's usual translation is trapped, and compiled
// frames once their code is stale. Exceptions are reported from any interpreted frame.
#pragma once

#include <cstdint>
#include <span>

#include "vm/classfile/BasicType.h"

namespace thresher {

class Thread;

// Each function is about the thread's top frame, whose position is set. It may run Java, and leaves the pending
// exception as it is.
class Debugger {
 public:
  // What the frame is to do in place of going on.
  struct Order {
    enum class Kind : uint8_t { None, Return, Jump };
    Kind kind = Kind::None;
    Slot result = 0;   // for Return, which releases the frame's monitors and reports nothing more
    uint32_t bci = 0;  // for Jump
  };

  virtual ~Debugger() = default;

  // Only on a watched thread.
  virtual void entered(Thread& thread) = 0;
  // Only if the thread or the method is watched, or a poll is requested. `operands` has room above its end.
  virtual Order beforeInstruction(Thread& thread, std::span<Slot> operands) = 0;
  virtual Order returning(Thread& thread, Slot result) = 0;

  // The pending exception has come to the frame. True if the debugger has dropped it, since it has an order to give.
  virtual bool thrown(Thread& thread) = 0;
  virtual void caught(Thread& thread, uint32_t handler) = 0;
  virtual void unwinding(Thread& thread) = 0;

  // Whether the frame must stay interpreted.
  virtual bool holdsTopFrame(Thread& thread) = 0;
};

}  // namespace thresher
