// What the interpreter does rarely, kept out of its loop. Each function takes the top frame, whose position is set.
#pragma once

#include "vm/code/Engines.h"
#include "vm/linking/Resolution.h"
#include "vm/support/Result.h"
#include "vm/threads/Thread.h"
#include "zero/Translation.h"

namespace thresher::zero {

inline ZeroFrame* pushFrame(Thread& thread, Frame* previous, Method& method, Translation& translation,
                            Slot* registers) {
  thread.valueTop = registers + translation.registerCount;
  auto* frame = reinterpret_cast<ZeroFrame*>(registers + translation.localCount);
  frame->previous = previous;
  frame->code = &method.interpreted;
  frame->registers = registers;
  frame->translation = &translation;
  frame->lock = nullptr;
  std::atomic_signal_fence(std::memory_order_seq_cst);  // for the sampler
  thread.topFrame = frame;
  return frame;
}

// The plain translation of a method that has another.
Translation& resumableTranslationOf(Thread& thread, Method& method);

// The slots of the value stack that the frames need, with some for the calls that their handlers make.
ptrdiff_t roomToResume(Thread& thread, const Resumption& resumption);
// Pushes the frames from `registers` on, where there is that room, and returns the innermost.
ZeroFrame* pushResumedFrames(Thread& thread, const Resumption& resumption, Slot* registers);
// Takes the thread's resumption. Its outermost frame takes over the lock of `frame`, which had entered a compiled loop.
std::unique_ptr<Resumption> takeLoopResumption(Thread& thread, const ZeroFrame& frame);

// The callee needs the value stack up to `end`, which is past its limit.
Result<void> valueLimitReached(Thread& thread, const Method& callee, const Slot* end);

// The countdowns have ended: these answer handshakes and tell the compiler.
Result<void> prepareEntry(Thread& thread, Method& method);
Result<Code*> prepareRepeat(Thread& thread, ZeroFrame& frame);

// These do the current operation's work, or find its operand, and rewrite it to be quick next time.
Result<void> accessField(Thread& thread, ZeroFrame& frame);
Result<void> loadConstant(Thread& thread, ZeroFrame& frame);
Result<Class*> resolveClassOperand(Thread& thread, ZeroFrame& frame);
Result<Method*> resolveInvoke(Thread& thread, ZeroFrame& frame);
// The callee of the current invoke. Adds the appendix to the arguments.
Result<Method*> calleeFor(Thread& thread, ZeroFrame& frame, const CallTarget& target);

Result<Object*> newMultiArray(Thread& thread, ZeroFrame& frame);
void shuffle(Bytecode bytecode, Slot* operands);
Result<Operation*> returnFromSubroutine(Thread& thread, ZeroFrame& frame);

// The current operation itself has raised the pending exception.
void noteThrow(ZeroFrame& frame);
// Where the frame catches the pending exception, which is then its only operand; or null.
Operation* findHandler(Thread& thread, ZeroFrame& frame);
// If the method is synchronized and still holds its lock.
Result<void> unlockMethod(Thread& thread, ZeroFrame& frame);

}  // namespace thresher::zero
