// What an instruction must do, beyond resolving its operand, before it can run: the part that is the same in the
// interpreter and in compiled code that met the instruction unresolved.
#pragma once

#include "vm/linking/Resolution.h"

namespace thresher {

// The class that a new, anewarray, multianewarray, checkcast or instanceof in `from` makes or tests for.
// For new, it is initialised.
Result<Class*> prepareClass(Thread& thread, Method& from, const Instruction& instruction);

// The field of a field instruction. A static one's holder is initialised.
Result<Field*> prepareField(Thread& thread, Method& from, const Instruction& access);

// The method that a resolved invoke runs for `receiver`, which is ignored if the instruction has none. A static
// method's holder is initialised.
Result<Method*> prepareCallee(Thread& thread, const CallTarget& target, Bytecode invoke, Object* receiver);

// The method that a method-handle primitive passes its arguments to. `operand` is invokeBasic's receiver or the
// others' MemberName; `first` is the first argument, if that is a reference.
Result<Method*> linkerTarget(Thread& thread, Linker linker, Object* operand, Object* first);

// The AbstractMethodError of the call that the thread's top frame is making.
Thrown raiseAbstractCall(Thread& thread, Class& receiver, Method& selected);

constexpr bool hasReceiver(Bytecode invoke) {
  return invoke != Bytecode::invokestatic && invoke != Bytecode::invokedynamic;
}

}  // namespace thresher
