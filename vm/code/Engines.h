// What the two engines share: control-flow maps, profiles, compiled code and its memory. This header is how vm/ and
// each engine reach the other engine, through pointers that runtime/ sets at boot.
//
// Zero counts calls and loop iterations, and reports to the Compiler when a countdown ends. Compiled code that
// deoptimises builds a Resumption, and Zero finishes those frames.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>

#include "vm/heap/Heap.h"
#include "vm/heap/Roots.h"
#include "vm/objects/Code.h"
#include "vm/objects/Method.h"

namespace thresher {

// The most locals and operands that an interpreted frame can have. A larger method is never compiled or inlined,
// since its frame could not be resumed.
constexpr uint32_t largestInterpretedFrame = 65528;

// Frames that compiled code gives back to the interpreter, outermost first. The innermost is about to run the
// instruction at its bci; each of the others is inside the call at its own, and no longer has the arguments.
struct Resumption {
  struct Activation {
    Method* method;
    uint32_t bci;
    uint32_t stackDepth;
  };
  // The innermost is inside its call too, which has ended. The last value is the result, unless an exception is
  // pending.
  bool isAfterCall = false;
  RootVector<Activation> frames;
  RootVector<Slot> values;  // see FrameValues.h
};

class Compiler {
 public:
  virtual ~Compiler() = default;

  // The interpreter reports whenever a method's countdown ends, and the compiler sets the next one.
  virtual void methodEntered(Thread& thread, Method& method) = 0;
  // The same for a jump back to `bci`. May return code that runs the rest of the method: it takes the address of
  // the locals as its first word, and leaves the method's lock to the interpreter. If it cannot finish, it returns
  // with Thread::resumption set, for the interpreter to delete.
  virtual Code* loopRepeated(Thread& thread, Method& method, uint32_t bci, uint32_t stackDepth) = 0;
  // The same from compiled code that counts. True if its loop should go back to the interpreter, to enter better code.
  virtual bool countdownEnded(Thread& thread, struct CompiledCode& code, bool inLoop) = 0;
};

struct Engines {
  // Runs the frames to the end of the outermost.
  Slot (*resume)(Thread&, std::unique_ptr<Resumption>) = nullptr;
  // With the world stopped.
  void (*clearDeadRegisters)(Thread&, KeptLocals) = nullptr;
  // With the world stopped: each frame of the method goes on in its watched translation.
  void (*trap)(Method&) = nullptr;
  // Of a verified method whose class may not exist yet, on any thread. Null if it is past Zero's limits, or its locking
  // may not balance.
  std::unique_ptr<Attachment> (*translateAhead)(Declaration) = nullptr;
  class Debugger* debugger = nullptr;
  // Compiled code leaves every exception to the interpreter, which reports it. It changes inside changeBodies.
  std::atomic<bool> reportsExceptions = false;
  // Null with -Xint, and while the VM boots, when some threads already run.
  std::atomic<Compiler*> compiler = nullptr;
};

inline Engines engines;

}  // namespace thresher
