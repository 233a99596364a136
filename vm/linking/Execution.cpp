#include "vm/linking/Execution.h"

#include "vm/linking/Dispatch.h"
#include "vm/linking/Initialization.h"
#include "vm/linking/InstructionErrors.h"
#include "vm/linking/MethodHandles.h"
#include "vm/loading/Loading.h"
#include "vm/threads/Thread.h"

namespace thresher {

Result<Class*> prepareClass(Thread& thread, Method& from, const Instruction& instruction) {
  if (instruction.bytecode() == Bytecode::newarray)
    return &primitiveArrayClass(static_cast<BasicType>(instruction.value()));
  Class* type = TRY(resolveClass(thread, *from.pool, instruction.index()));
  if (instruction.bytecode() == Bytecode::anewarray) return arrayClassOf(thread, *type);
  if (instruction.bytecode() == Bytecode::new_) {
    if (type->is(acc::Abstract | acc::Interface))
      return thread.raiseMessage(Error::Instantiation, type->externalName());
    TRY(initializeClass(thread, *type));
  }
  return type;
}

Result<Field*> prepareField(Thread& thread, Method& from, const Instruction& access) {
  Field* field = TRY(resolveField(thread, from, access));
  if (field->is(acc::Static)) TRY(initializeClass(thread, *field->holder));
  return field;
}

Result<Method*> prepareCallee(Thread& thread, const CallTarget& target, Bytecode invoke, Object* receiver) {
  Method& method = *target.method;
  if (hasReceiver(invoke) && receiver == nullptr) return thread.raise(Error::NullPointer);
  if (method.is(acc::Static)) {
    if (!method.holder->isInitialized()) TRY(initializeClass(thread, *method.holder));
    return &method;
  }
  Class& type = receiver->type();
  if (target.receiverMustBe != nullptr && !type.isSubtypeOf(*target.receiverMustBe)) {
    if (invoke != Bytecode::invokespecial) return raiseNotImplemented(thread, type, *target.receiverMustBe);
    return thread.raise(Error::IllegalAccess,
                        "Receiver class {} must be the current class or a subtype of interface {}", type.externalName(),
                        target.receiverMustBe->externalName());
  }
  if (target.dispatch == CallTarget::Dispatch::Direct) return &method;
  return selectMethod(thread, type, method);
}

Thrown raiseAbstractCall(Thread& thread, Class& receiver, Method& selected) {
  Method* resolved = &selected;
  walkFrames(thread.topFrame, [&](Method& caller, int32_t bci) {
    if (bci < 0) return false;
    const Instruction invoke(caller.info->code, bci);
    const bool dispatches =
        invoke.bytecode() == Bytecode::invokevirtual || invoke.bytecode() == Bytecode::invokeinterface;
    const CallTarget* target = dispatches ? peekCall(caller, invoke) : nullptr;
    if (target != nullptr && target->method->name == selected.name) resolved = target->method;
    return false;
  });
  return raiseAbstractMethod(thread, receiver, *resolved, &selected);
}

Result<Method*> linkerTarget(Thread& thread, Linker linker, Object* operand, Object* first) {
  if (linker == Linker::InvokeBasic) return &invokeBasicTarget(*operand);
  if (linker == Linker::ToNative) return fromSlot<Method*>(library::NativeEntryPoint_downcallStubAddress.get(*operand));
  Method& member = memberMethod(*operand);
  if (linker == Linker::ToStatic) return &member;
  if (first == nullptr) return thread.raise(Error::NullPointer);
  if (linker == Linker::ToSpecial) return &member;
  return selectMethod(thread, first->type(), member);
}

}  // namespace thresher
