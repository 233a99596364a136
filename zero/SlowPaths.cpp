#include "zero/SlowPaths.h"

#include <algorithm>
#include <utility>

#include "vm/allocation/Allocation.h"
#include "vm/code/FrameValues.h"
#include "vm/linking/Execution.h"
#include "vm/loading/Loader.h"
#include "vm/support/Fatal.h"
#include "vm/support/Settings.h"
#include "vm/threads/Monitors.h"
#include "vm/threads/StackReserve.h"
#include "zero/Shortcuts.h"
#include "zero/Translator.h"
#include "zero/Watching.h"

namespace thresher::zero {
namespace {

// With no compiler to report to, the countdowns only pace the polls.
constexpr int32_t pollInterval = 200;
// Compiled code needs no room on the value stack, but the finally blocks of its resumed frames do.
constexpr ptrdiff_t slotsForHandlers = 4096;

Method& methodOf(const ZeroFrame& frame) { return *frame.code->method; }
Instruction instructionOf(const ZeroFrame& frame) { return {methodOf(frame).info->code, frame.operation()->bci}; }

Opcode fieldOpcode(const Field& field, bool writes) {
  constexpr Accessors forVolatile{.get = Opcode::GetVolatile,
                                  .put = Opcode::PutVolatile,
                                  .getStatic = Opcode::GetStaticVolatile,
                                  .putStatic = Opcode::PutStaticVolatile};
  const Accessors& accessors = field.is(acc::Volatile) ? forVolatile : accessorsOf(field.type);
  if (field.is(acc::Static)) return writes ? accessors.putStatic : accessors.getStatic;
  return writes ? accessors.put : accessors.get;
}

Opcode invokeOpcode(const CallTarget& target, Bytecode bytecode) {
  if (target.appendix != nullptr || target.receiverMustBe != nullptr) return Opcode::InvokeTarget;
  switch (target.dispatch) {
    case CallTarget::Dispatch::Virtual: return Opcode::InvokeVirtual;
    case CallTarget::Dispatch::Interface: return Opcode::InvokeInterface;
    default: return hasReceiver(bytecode) ? Opcode::InvokeDirect : Opcode::InvokeStatic;
  }
}

void rewrite(ZeroFrame& frame, Opcode opcode) {
  if (!frame.translation->isTrapped) frame.operation()->become(opcode);
}

// A debugger does not step through what resolving runs.
class Resolving {
 public:
  explicit Resolving(Thread& thread) : thread_(thread) { thread.resolutions++; }
  Resolving(const Resolving&) = delete;
  Resolving& operator=(const Resolving&) = delete;
  ~Resolving() { thread_.resolutions--; }

 private:
  Thread& thread_;
};

}  // namespace

// The compiler takes no method that cannot be translated.
Translation& resumableTranslationOf(Thread& thread, Method& method) {
  const Result<Translation*> translation = plainTranslationOf(thread, method);
  VM_CHECK(translation.ok());
  return *translation.value();
}

ptrdiff_t roomToResume(Thread& thread, const Resumption& resumption) {
  ptrdiff_t slots = slotsForHandlers;
  for (const auto& activation : resumption.frames)
    slots += static_cast<ptrdiff_t>(resumableTranslationOf(thread, *activation.method).registerCount);
  return slots;
}

ZeroFrame* pushResumedFrames(Thread& thread, const Resumption& resumption, Slot* registers) {
  ZeroFrame* frame = nullptr;
  std::span<const Slot> rest = resumption.values;
  for (const auto& [method, bci, stackDepth] : resumption.frames) {
    Translation& translation = resumableTranslationOf(thread, *method);
    frame = pushFrame(thread, thread.topFrame, *method, translation, registers);
    frame->position = reinterpret_cast<uintptr_t>(translation.callAt(bci));
    const FrameValues values(rest, translation.localCount, stackDepth);
    frame->lock = fromSlot<Object*>(values.lock);
    std::ranges::copy(values.locals, registers);
    std::ranges::copy(values.stack, frame->operandStack());
    registers = frame->operandStack() + stackDepth;
  }
  const uint32_t bci = resumption.frames.back().bci;
  if (!resumption.isAfterCall) {
    frame->position = reinterpret_cast<uintptr_t>(frame->translation->operationAt(bci));
  } else if (thread.exception == nullptr) {
    *registers = rest.front();
    frame->position = reinterpret_cast<uintptr_t>(frame->operation() + 1);
  }
  return frame;
}

std::unique_ptr<Resumption> takeLoopResumption(Thread& thread, const ZeroFrame& frame) {
  std::unique_ptr<Resumption> resumption(std::exchange(thread.resumption, nullptr));
  std::span<Slot> values = resumption->values;
  FrameValues(values, frame.translation->localCount, 0).lock = toSlot(frame.lock);
  return resumption;
}

Result<void> valueLimitReached(Thread& thread, const Method& callee, const Slot* end) {
  if (thread.hasValuesUpTo(end)) return {};
  const auto excess = static_cast<size_t>(end - thread.valueLimit) * sizeof(Slot);
  return excess <= stackReserveBytes && mayUseStackReserve(thread, &callee) ? Result<void>()
                                                                            : raiseStackOverflow(thread);
}

Result<void> prepareEntry(Thread& thread, Method& method) {
  TRY(thread.checkStack(&method));
  auto* translation = static_cast<Translation*>(method.translation.load(std::memory_order_acquire));
  if (translation != nullptr && translation->awaitsProfile()) translation->countInProfileOf(method);
  if (translation != nullptr) adoptShortcut(method);
  if (Compiler* compiler = engines.compiler.load(std::memory_order_acquire)) {
    compiler->methodEntered(thread, method);
  } else {
    method.callCountdown.store(pollInterval, std::memory_order_relaxed);
  }
  return {};
}

Result<Code*> prepareRepeat(Thread& thread, ZeroFrame& frame) {
  TRY(thread.checkRequests());
  const Operation& repeat = *frame.operation();
  if (engines.debugger != nullptr && (frame.translation->isTrapped || engines.debugger->holdsTopFrame(thread))) {
    methodOf(frame).loopCountdown.store(pollInterval, std::memory_order_relaxed);
    return nullptr;
  }
  if (Compiler* compiler = engines.compiler.load(std::memory_order_acquire)) {
    return compiler->loopRepeated(thread, methodOf(frame), repeat.pair.y, repeat.c);
  }
  methodOf(frame).loopCountdown.store(pollInterval, std::memory_order_relaxed);
  return nullptr;
}

Result<void> accessField(Thread& thread, ZeroFrame& frame) {
  Operation& operation = *frame.operation();
  const Instruction access = instructionOf(frame);
  const Resolving resolving(thread);
  const Field& field = *TRY(prepareField(thread, methodOf(frame), access));
  const bool writes = access.bytecode() == Bytecode::putfield || access.bytecode() == Bytecode::putstatic;
  Object* base = field.is(acc::Static) ? field.holder->mirror : fromSlot<Object*>(frame.registers[operation.b]);
  if (base == nullptr) {
    noteThrow(frame);
    return thread.raise(Error::NullPointer);
  }
  void* place = base->address<void>(field.offset);
  if (writes) {
    storeValue(place, field.type, frame.registers[operation.a], field.is(acc::Volatile));
  } else {
    frame.registers[operation.a] = loadValue(place, field.type, field.is(acc::Volatile));
  }

  if (!field.is(acc::Static)) {
    std::atomic_ref(operation.pair.x).store(static_cast<int32_t>(field.offset), std::memory_order_relaxed);
  } else if (field.holder->isInitialized()) {
    operation.resolve(place);
  }
  rewrite(frame, fieldOpcode(field, writes));
  return {};
}

Result<void> loadConstant(Thread& thread, ZeroFrame& frame) {
  ConstantPool& pool = *methodOf(frame).pool;
  const uint16_t index = instructionOf(frame).index();
  const Slot value = TRY(resolveConstant(thread, pool, index));
  frame.registers[frame.operation()->a] = value;
  if (pool.file->constants[index].tag != ConstantTag::Dynamic) frame.operation()->resolve(fromSlot<Object*>(value));
  return {};
}

Result<Class*> resolveClassOperand(Thread& thread, ZeroFrame& frame) {
  const Instruction instruction = instructionOf(frame);
  Class* type = TRY(prepareClass(thread, methodOf(frame), instruction));
  if (instruction.bytecode() != Bytecode::new_ || type->isInitialized()) frame.operation()->resolve(type);
  return type;
}

Result<Method*> resolveInvoke(Thread& thread, ZeroFrame& frame) {
  const Instruction invoke = instructionOf(frame);
  const Resolving resolving(thread);
  const CallTarget& target = *TRY(resolveCall(thread, methodOf(frame), invoke));
  Method* callee = TRY(calleeFor(thread, frame, target));
  if (!callee->is(acc::Static) || callee->holder->isInitialized()) {
    const Opcode opcode = invokeOpcode(target, invoke.bytecode());
    frame.operation()->resolve(opcode == Opcode::InvokeTarget ? static_cast<const void*>(&target) : target.method);
    rewrite(frame, opcode);
  }
  return callee;
}

Result<Method*> calleeFor(Thread& thread, ZeroFrame& frame, const CallTarget& target) {
  const Operation& operation = *frame.operation();
  const auto bytecode = static_cast<Bytecode>(methodOf(frame).info->code[operation.bci]);
  Slot* arguments = frame.registers + operation.b;
  auto* receiver = fromSlot<Object*>(arguments[0]);
  if (hasReceiver(bytecode) && receiver == nullptr) {
    noteThrow(frame);
  } else if (target.dispatch != CallTarget::Dispatch::Direct && bytecode != Bytecode::invokespecial) {
    frame.translation->types()[operation.c].record(receiver->type());
  }
  Method* callee = TRY(prepareCallee(thread, target, bytecode, receiver));
  if (target.appendix != nullptr) arguments[callee->signature->slotCount - 1] = toSlot(target.appendix);
  return callee;
}

Result<Object*> newMultiArray(Thread& thread, ZeroFrame& frame) {
  const Operation& operation = *frame.operation();
  Class* type = TRY(resolveClassOperand(thread, frame));
  std::vector<int32_t> lengths(operation.c);
  std::ranges::transform(std::span(frame.registers + operation.b, operation.c), lengths.begin(), fromSlot<int32_t>);
  return TRY(allocateMultiArray(thread, *type, lengths));
}

void shuffle(Bytecode bytecode, Slot* operands) {
  std::array<Slot, 4> before{};
  std::copy_n(operands, infoOf(bytecode).pops.size(), before.begin());
  for (const char digit : infoOf(bytecode).pushes) *operands++ = before[digit - '1'];
}

Result<Operation*> returnFromSubroutine(Thread& thread, ZeroFrame& frame) {
  const Operation& operation = *frame.operation();
  const Translation::Label* label = frame.translation->labelAt(fromSlot<int32_t>(frame.registers[operation.b]));
  if (label == nullptr || label->stackDepth != operation.c) {
    return thread.raise(Error::Internal, "A subroutine of {} changes the depth of its caller's operand stack",
                        methodOf(frame).qualifiedName());
  }
  return &frame.translation->operations[label->operation];
}

void noteThrow(ZeroFrame& frame) { Profile::of(methodOf(frame)).note(frame.operation()->bci, Profile::Threw); }

Operation* findHandler(Thread& thread, ZeroFrame& frame) {
  Debugger* const debugger = engines.debugger;
  const uint32_t bci = frame.operation()->bci;
  if (debugger != nullptr && debugger->thrown(thread)) return switchToWatched(thread, frame, bci);
  for (const ExceptionHandler& handler : methodOf(frame).info->handlers) {
    if (bci < handler.start || bci >= handler.end) continue;
    if (handler.catchType != 0) {
      Object* exception = thread.takeException();
      // If the class cannot be resolved, that error goes on to the later handlers instead.
      const Result<Class*> caught = resolveClass(thread, *methodOf(frame).pool, handler.catchType);
      if (!caught.ok()) continue;
      thread.exception = exception;
      if (!exception->type().isSubtypeOf(*caught.value())) continue;
    }
    Profile::of(methodOf(frame)).note(handler.handler, Profile::Caught);
    if (debugger != nullptr) debugger->caught(thread, handler.handler);
    frame.operandStack()[0] = toSlot(thread.takeException());
    return frame.translation->operationAt(handler.handler);
  }
  if (debugger != nullptr) debugger->unwinding(thread);
  return nullptr;
}

Result<void> unlockMethod(Thread& thread, ZeroFrame& frame) {
  if (frame.lock == nullptr) return {};
  return exitMonitor(thread, *std::exchange(frame.lock, nullptr));
}

}  // namespace thresher::zero
