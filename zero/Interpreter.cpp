// The interpreter's loop. Its rules:
//  - An operation reads all its operands before it writes its result, which may go to the same register.
//  - It stores its position in the frame before anything that can run Java, raise or block.
//  - Calls between interpreted methods push a frame and jump: only native and compiled callees nest in C++.
//  - It never polls but when a countdown ends, at a native call, and for an exception.
#include <algorithm>
#include <memory>
#include <optional>
#include <utility>

#include "vm/allocation/Allocation.h"
#include "vm/code/Arithmetic.h"
#include "vm/heap/DeadStack.h"
#include "vm/leaves/Leaves.h"
#include "vm/library/MathFunctions.h"
#include "vm/linking/Dispatch.h"
#include "vm/linking/Execution.h"
#include "vm/linking/InstructionErrors.h"
#include "vm/threads/Invoke.h"
#include "vm/threads/Monitors.h"
#include "vm/threads/ValueStackExtension.h"
#include "zero/DeadRegisters.h"
#include "zero/HiddenFrame.h"
#include "zero/NativeCall.h"
#include "zero/Shortcuts.h"
#include "zero/SlowPaths.h"
#include "zero/Translator.h"
#include "zero/UnstructuredLocking.h"
#include "zero/Watching.h"
#include "zero/Zero.h"

namespace thresher::zero {
namespace {

constexpr size_t loopFrameBytes = 2048;  // of the stack that a compiled loop runs on, as a rule

template <class T>
Slot read(void* place) {
  if constexpr (isReference<T>) {
    return toSlot(ReferenceSlot(place).load());
  } else {
    return toSlot(std::atomic_ref(*static_cast<T*>(place)).load(std::memory_order_relaxed));
  }
}

template <class T>
void write(void* place, Slot value) {
  if constexpr (isReference<T>) {
    ReferenceSlot(place).store(fromSlot<Object*>(value));
  } else {
    std::atomic_ref(*static_cast<T*>(place)).store(fromSlot<T>(value), std::memory_order_relaxed);
  }
}

// Young objects share cards with old ones, which a mark would have the next pause scan.
template <class T>
void writeInto(Slot holder, void* place, Slot value) {
  if (isReference<T> && !fromSlot<Object*>(holder)->lockWord().isOld())
    return ReferenceSlot(place).storeInYoung(fromSlot<Object*>(value));
  write<T>(place, value);
}

// Only a type test that has had one class is of use to the compiler, so counting stops at the second.
Object* recordOperand(TypeCounts& counts, Slot operand) {
  auto* object = fromSlot<Object*>(operand);
  if (counts.others.get() != 0) return object;
  const Class* first = counts.classes[0].load(std::memory_order_relaxed);
  object != nullptr && (first == nullptr || first == &object->type()) ? counts.record(object->type())
                                                                      : counts.others.increment();
  return object;
}

// Makes `value` fit for an element of `array`; false if it is of the wrong class.
template <class T>
bool fitElement(Array& array, Slot& value, const ZeroFrame& frame, uint32_t bci) {
  if constexpr (isReference<T>) {
    const Class& component = *array.type().component;
    if (&component == library::Object_class) return true;
    Profile::of(*frame.code->method).note(bci, Profile::TypedArray);
    return value == 0 || fromSlot<Object*>(value)->type().isSubtypeOf(component);
  }
  if (sizeof(T) == 1 && array.type().elementType == BasicType::Boolean) value &= 1;
  return true;
}

Slot readField(Slot object, Shortcut getter) {
  void* place = fromSlot<Object*>(object)->address<void>(getter.offset);
  if (getter.type == BasicType::Reference) return read<Object*>(place);
  if (getter.type == BasicType::Int) return read<int32_t>(place);
  // JVMS 6.5, ireturn.
  return getter.type == BasicType::Boolean ? read<int8_t>(place) & 1 : loadValue(place, getter.type);
}

bool countDown(std::atomic<int32_t>& countdown) {
  const int32_t left = countdown.load(std::memory_order_relaxed) - 1;
  countdown.store(left, std::memory_order_relaxed);
  return left < 0;
}

// The compiled code's frame takes the place of this one, whose locals are no roots once the code has loaded them.
[[gnu::noinline]] Slot enterLoop(Thread& thread, Code& code, ZeroFrame* frame) {
  const EngineScope engine(thread, false);
  const ZeroFrame saved = *frame;
  thread.topFrame = frame->previous;
  Slot* const top = std::exchange(thread.valueTop, frame->registers);
  const Slot result = code.entry(&thread, &code, reinterpret_cast<Word>(saved.registers), 0, 0, 0, 0, 0, 0, 0);
  thread.valueTop = top;
  *frame = saved;
  return result;
}

Slot callNative(Thread& thread, NativeCall& native, const Slot* arguments) { return native.call(thread, arguments); }

// These may collect, and the interpreter's frame may hold a spilled reference to what the program has since dropped.
// Each has a frame of its own, which is scanned.
[[gnu::noinline]] Slot newInstance(Thread& thread, Class& type, const Slot*) {
  return toSlot(leavePending(allocateInstance(thread, type)));
}
[[gnu::noinline]] Slot newArray(Thread& thread, Class& type, const Slot* length) {
  return toSlot(leavePending(allocateArray(thread, type, fromSlot<int32_t>(*length))));
}
template <auto slowPath>
[[gnu::noinline]] Slot runSlowPath(Thread& thread, ZeroFrame& frame, const Slot*) {
  if constexpr (std::is_same_v<decltype(slowPath(thread, frame)), Result<void>>) {
    leavePending(slowPath(thread, frame));
    return 0;
  } else {
    return toSlot(leavePending(slowPath(thread, frame)));
  }
}

Slot resume(Thread& thread, std::unique_ptr<Resumption> resumption);

#define A registers[ip->a]
#define B registers[ip->b]
#define C registers[ip->c]
#define DISPATCH() goto* std::atomic_ref(ip->handler).load(std::memory_order_relaxed)
#define NEXT()  \
  do {          \
    ip++;       \
    DISPATCH(); \
  } while (false)
#define SAVE() (frame->position = reinterpret_cast<uintptr_t>(ip))
// The value of a Result, or on to the handlers.
#define ATTEMPT(...)                  \
  ({                                  \
    SAVE();                           \
    auto attempted = (__VA_ARGS__);   \
    if (!attempted.ok()) [[unlikely]] \
      goto unwind;                    \
    attempted.value();                \
  })
// What `function` makes of `subject` and the operand B, with this frame left unscanned, or on to the handlers.
#define ATTEMPT_HIDDEN(function, subject)                                               \
  ({                                                                                    \
    SAVE();                                                                             \
    const Slot made = callHidingInterpreter<function>(thread, scannedEnd, subject, &B); \
    if (thread.exception != nullptr) [[unlikely]]                                       \
      goto unwind;                                                                      \
    made;                                                                               \
  })
#define SLOW_PATH(function) ATTEMPT_HIDDEN(runSlowPath<function>, *frame)
#define RAISE(...)             \
  do {                         \
    SAVE();                    \
    noteThrow(*frame);         \
    leavePending(__VA_ARGS__); \
    goto unwind;               \
  } while (false)
#define NON_NULL(slot)                      \
  ({                                        \
    auto* checked = fromSlot<Array*>(slot); \
    if (checked == nullptr) [[unlikely]]    \
      goto nullPointer;                     \
    checked;                                \
  })
// The operand of a rewritten operation, unless this thread does not see it yet.
#define RESOLVED(type, unresolved)        \
  ({                                      \
    auto* operand = ip->resolved<type>(); \
    if (operand == nullptr) [[unlikely]]  \
      goto unresolved;                    \
    operand;                              \
  })
#define CLASS_OPERAND()                                         \
  ({                                                            \
    auto* known = ip->resolved<Class>();                        \
    if (known == nullptr) [[unlikely]]                          \
      known = fromSlot<Class*>(SLOW_PATH(resolveClassOperand)); \
    known;                                                      \
  })
#define FIELD()                               \
  ({                                          \
    const int32_t offset = ip->fieldOffset(); \
    if (offset == 0) [[unlikely]]             \
      goto AccessField;                       \
    NON_NULL(B)->address<void>(offset);       \
  })
#define ELEMENT(type)                                                                       \
  ({                                                                                        \
    Array* indexed = NON_NULL(B);                                                           \
    const auto index = fromSlot<uint32_t>(C);                                               \
    if (index >= static_cast<uint32_t>(indexed->length())) [[unlikely]]                     \
      goto outOfBounds;                                                                     \
    indexed->data<char>() + (index * (isReference<type> ? referenceSize() : sizeof(type))); \
  })

// Runs until the frame above `boundary` is left: from the top frame if `callee` is null, else from a call to it.
// With no thread, it only publishes its handlers.
[[gnu::noinline]] Slot execute(Thread* running, Frame* const boundary, Method* callee, Slot* arguments,
                               uintptr_t scannedEnd) {
  static const void* const table[] = {
#define OPERATION(name) &&name,
#define UNARY(name, ...) &&name,
#define BINARY(name, ...) &&name, &&name##Constant,
#define DIVISION BINARY
#define BRANCH BINARY
#define ACCESS(name, ...) &&Load##name, &&Store##name, &&Get##name, &&Put##name, &&GetStatic##name, &&PutStatic##name,
#include "zero/Operations.def"
#include "zero/Undefine.def"
  };
  if (running == nullptr) {
    handlers = table;
    return 0;
  }

  Thread& thread = *running;
  auto* frame = static_cast<ZeroFrame*>(thread.topFrame);  // not to be followed while it is the boundary
  Slot* registers = nullptr;
  Operation* ip = nullptr;  // at a call, null unless `frame` makes it itself
  BranchCounts* branches = nullptr;
  Slot result = 0;
  Slot ordered = 0;  // by a debugger
  if (callee != nullptr) goto call;

resume:
  registers = frame->registers;
  branches = frame->translation->branches();
  ip = frame->operation();
  if (thread.exception != nullptr) goto unwind;
  DISPATCH();

#define OPERATION(name)
#define UNARY(name, bytecode, from, expression) \
  name: {                                       \
    const auto x = fromSlot<from>(B);           \
    A = toSlot(expression);                     \
    NEXT();                                     \
  }
#define CONSTANT_FORM(name, type, function)                                                 \
  name##Constant : A = toSlot(java::function(fromSlot<type>(B), fromSlot<type>(ip->bits))); \
  NEXT();
#define BINARY(name, bytecode, type, function)                      \
  name:                                                             \
  A = toSlot(java::function(fromSlot<type>(B), fromSlot<type>(C))); \
  NEXT();                                                           \
  CONSTANT_FORM(name, type, function)
#define DIVISION(name, bytecode, type, function)                    \
  name:                                                             \
  if (fromSlot<type>(C) == 0) [[unlikely]]                          \
    goto divisionByZero;                                            \
  A = toSlot(java::function(fromSlot<type>(B), fromSlot<type>(C))); \
  NEXT();                                                           \
  CONSTANT_FORM(name, type, function)
#define JUMP_IF(condition)              \
  if (condition) {                      \
    branches[ip->c].taken.increment();  \
    ip = ip->jumpTarget();              \
    DISPATCH();                         \
  }                                     \
  branches[ip->c].notTaken.increment(); \
  NEXT();
#define BRANCH(name, bytecode, withZero, type, relation)      \
  name:                                                       \
  JUMP_IF(static_cast<type>(A) relation static_cast<type>(B)) \
  name##Constant : JUMP_IF(static_cast<type>(A) relation static_cast<type>(ip->pair.y))
#define ACCESS(name, type, ...)                                                       \
  Load##name : A = read<type>(ELEMENT(type));                                         \
  NEXT();                                                                             \
  Store##name : {                                                                     \
    void* element = ELEMENT(type);                                                    \
    Slot value = A;                                                                   \
    if (!fitElement<type>(*fromSlot<Array*>(B), value, *frame, ip->bci)) [[unlikely]] \
      goto wrongElement;                                                              \
    writeInto<type>(B, element, value);                                               \
    NEXT();                                                                           \
  }                                                                                   \
  Get##name : A = read<type>(FIELD());                                                \
  NEXT();                                                                             \
  Put##name : writeInto<type>(B, FIELD(), A);                                         \
  NEXT();                                                                             \
  GetStatic##name : A = read<type>(RESOLVED(void, AccessField));                      \
  NEXT();                                                                             \
  PutStatic##name : write<type>(RESOLVED(void, AccessField), A);                      \
  NEXT();
#include "zero/Operations.def"
#include "zero/Undefine.def"

CompareLong:
  A = toSlot(java::compare(fromSlot<int64_t>(B), fromSlot<int64_t>(C)));
  NEXT();
CompareFloat:
  A = toSlot(java::compare(fromSlot<float>(B), fromSlot<float>(C), ip->pair.x));
  NEXT();
CompareDouble:
  A = toSlot(java::compare(fromSlot<double>(B), fromSlot<double>(C), ip->pair.x));
  NEXT();

AccessField:
  static_cast<void>(SLOW_PATH(accessField));
  NEXT();
GetVolatile:
  A = loadValue(FIELD(), static_cast<BasicType>(ip->c), true);
  NEXT();
PutVolatile:
  storeValue(FIELD(), static_cast<BasicType>(ip->c), A, true);
  NEXT();
GetStaticVolatile:
  A = loadValue(RESOLVED(void, AccessField), static_cast<BasicType>(ip->c), true);
  NEXT();
PutStaticVolatile:
  storeValue(RESOLVED(void, AccessField), static_cast<BasicType>(ip->c), A, true);
  NEXT();

Move:
  A = B;
  NEXT();
MoveTwo:
  A = B;
  registers[ip->pair.x] = registers[ip->pair.y];
  NEXT();
Constant:
  A = ip->bits;
  NEXT();
LoadConstant:
  A = toSlot(RESOLVED(Object, unresolvedConstant));
  NEXT();
unresolvedConstant:
  static_cast<void>(SLOW_PATH(loadConstant));
  NEXT();
Shuffle:
  shuffle(static_cast<Bytecode>(ip->c), &B);
  NEXT();
Publish:
  std::atomic_thread_fence(std::memory_order_release);
  NEXT();

Jump:
  ip = ip->jumpTarget();
  DISPATCH();
Repeat:
  if (countDown(frame->code->method->loopCountdown)) [[unlikely]]
    goto hotLoop;
  ip = ip->jumpTarget();
  DISPATCH();
TableSwitch: {
  const auto& cases = *static_cast<SwitchTable*>(ip->pointer);
  const size_t which =
      std::min<size_t>(fromSlot<uint32_t>(B) - static_cast<uint32_t>(cases.keys[0]), cases.keys.size());
  branches[ip->c + which].taken.increment();
  ip = cases.targets[which];
  DISPATCH();
}
LookupSwitch: {
  const auto& cases = *static_cast<SwitchTable*>(ip->pointer);
  size_t which = std::ranges::lower_bound(cases.keys, fromSlot<int32_t>(B)) - cases.keys.begin();
  if (which != cases.keys.size() && cases.keys[which] != fromSlot<int32_t>(B)) which = cases.keys.size();
  branches[ip->c + which].taken.increment();
  ip = cases.targets[which];
  DISPATCH();
}
Ret:
  ip = ATTEMPT(returnFromSubroutine(thread, *frame));
  DISPATCH();

New: {
  Class* type = CLASS_OPERAND();
  if (void* cell = thread.freeLists.pop(type->freeList)) [[likely]] {
    A = toSlot(Object::inCell(cell, *type));
    std::atomic_thread_fence(std::memory_order_release);
  } else {
    A = ATTEMPT_HIDDEN(newInstance, *type);
  }
  NEXT();
}
NewArray: {
  Class* type = CLASS_OPERAND();
  A = ATTEMPT_HIDDEN(newArray, *type);
  NEXT();
}
NewMultiArray:
  A = SLOW_PATH(newMultiArray);
  NEXT();
CheckCast:
  if (Object* object = recordOperand(frame->translation->types()[ip->c], B)) {
    Class* wanted = CLASS_OPERAND();
    if (!object->type().isSubtypeOf(*wanted)) [[unlikely]]
      RAISE(raiseClassCast(thread, object->type(), *wanted));
  }
  NEXT();
InstanceOf:
  if (Object* object = recordOperand(frame->translation->types()[ip->c], B)) {
    const Class* wanted = CLASS_OPERAND();
    A = toSlot(object->type().isSubtypeOf(*wanted));
  } else {
    A = 0;
  }
  NEXT();
ArrayLength:
  A = toSlot(NON_NULL(B)->length());
  NEXT();
Throw:
  thread.exception = NON_NULL(B);
  thread.reportedException = nullptr;
  SAVE();
  goto unwind;
MonitorEnter:
  SAVE();
  enterMonitor(thread, *NON_NULL(B), frame->code->method);
  NEXT();
MonitorExit: {
  Object* object = NON_NULL(B);
  SAVE();
  if (!(frame->translation->checksMonitors ? exitOwnMonitor(thread, *object) : exitMonitor(thread, *object)).ok())
      [[unlikely]]
    RAISE(Thrown{});
  NEXT();
}

Invoke:
  callee = fromSlot<Method*>(SLOW_PATH(resolveInvoke));
  goto invoke;
InvokeTarget: {
  const CallTarget* target = RESOLVED(const CallTarget, Invoke);
  callee = ATTEMPT(calleeFor(thread, *frame, *target));
  goto invoke;
}
InvokeInterface: {
  Method* key = RESOLVED(Method, Invoke);
  Class& type = NON_NULL(B)->type();
  frame->translation->types()[ip->c].record(type);
  callee = rememberedSelection(type, *key);
  if (callee == nullptr) [[unlikely]]
    callee = ATTEMPT(selectInterfaceMethod(thread, type, *key));
  goto invoke;
}
InvokeVirtual: {
  const Method* declared = RESOLVED(Method, Invoke);
  Class& type = NON_NULL(B)->type();
  frame->translation->types()[ip->c].record(type);
  callee = type.vtable()[declared->vtableIndex];
  goto invoke;
}
InvokeDirect:
  if (B == 0) [[unlikely]]
    goto Invoke;
InvokeStatic:
  callee = RESOLVED(Method, Invoke);
invoke:
  SAVE();
  arguments = &B;
call: {
  if (const Shortcut shortcut = Shortcut::of(*callee); shortcut.kind == Shortcut::Leaf) [[unlikely]] {
    result = callLeaf(thread, *callee, arguments);
    if (thread.exception != nullptr) goto threw;
    if (result != toSlot(Leaf::refused)) goto returned;
  } else if (shortcut.kind != Shortcut::None && ip != nullptr) {
    if (shortcut.kind == Shortcut::Empty) NEXT();
    if (shortcut.kind == Shortcut::Constructor) {
      if (!fromSlot<Object*>(arguments[0])->type().hasFinalizer) NEXT();
    } else if (arguments[0] != 0) {
      A = readField(arguments[0], shortcut);
      NEXT();
    }
  }
  Code* code = callee->code.load(std::memory_order_acquire);
  if (code == &callee->interpreted && countDown(callee->callCountdown)) [[unlikely]] {
    if (adoptLeaf(*callee)) goto call;
    if (!prepareEntry(thread, *callee).ok()) goto threw;
    code = callee->code.load(std::memory_order_acquire);
  }
  Translation* translation = nullptr;
  if (thread.isWatched.load(std::memory_order_relaxed)) [[unlikely]] {
    translation = leavePending(plainTranslationOf(thread, *callee));
    if (translation == nullptr) goto threw;
  } else if (code != &callee->interpreted) {
    thread.valueTop = arguments;  // they are the callee's to keep or drop
    result = callHidingInterpreter<invoke>(thread, scannedEnd, *code, arguments);
    if (thread.exception != nullptr) goto threw;
    goto returned;
  } else {
    translation = static_cast<Translation*>(callee->translation.load(std::memory_order_acquire));
  }
  if (translation == nullptr) [[unlikely]] {
    translation = leavePending(translationOf(thread, *callee));
    if (translation == nullptr) goto threw;
  }
  if (thread.valueLimit - arguments < static_cast<ptrdiff_t>(translation->registerCount)) [[unlikely]] {
    if (!valueLimitReached(thread, *callee, arguments + translation->registerCount).ok()) goto threw;
  }
  frame = pushFrame(thread, frame, *callee, *translation, arguments);
  registers = arguments;
  branches = translation->branches();
  ip = translation->operations.data();
  DISPATCH();
}

Trap:
  SAVE();
  ip = leaveTrap(thread, *frame);
  DISPATCH();
Entered:
  SAVE();
  if (thread.isWatched.load(std::memory_order_relaxed)) engines.debugger->entered(thread);
  NEXT();
Watch:
  if (!thread.isWatched.load(std::memory_order_relaxed) && !frame->code->method->isWatched && !thread.isPollRequested())
    NEXT();
  ip = ATTEMPT(consultDebugger(thread, *frame, false, ordered));
  goto obey;
Returning:
  ip = ATTEMPT(consultDebugger(thread, *frame, true, ordered));
obey:
  if (ip != nullptr) DISPATCH();
  result = ordered;
  goto leave;

Construct:
  SAVE();
  if (!registerFinalizer(thread, *fromSlot<Object*>(registers[0])).ok()) goto unwind;
  NEXT();
BeginMonitors:
  beginMonitors(thread, *frame);
  NEXT();
EndMonitors:
  SAVE();
  if (!endMonitors(thread, *frame).ok()) goto unwind;
  NEXT();
LockMethod: {
  Method& method = *frame->code->method;
  frame->lock = method.is(acc::Static) ? method.holder->mirror : fromSlot<Object*>(registers[0]);
  SAVE();
  enterMonitor(thread, *frame->lock, &method);
  NEXT();
}
UnlockMethod:
  SAVE();
  if (!exitMonitor(thread, *frame->lock).ok()) [[unlikely]]
    goto pop;
  NEXT();
Return:
  result = B;
leave:
  frame = static_cast<ZeroFrame*>(frame->previous);
  thread.topFrame = frame;
returned:
  if (frame == boundary) return result;
  registers = frame->registers;
  branches = frame->translation->branches();
  ip = frame->operation();
  thread.valueTop = registers + frame->translation->registerCount;
  A = result;
  NEXT();

Native:
  SAVE();
  A = 0;
  if (static_cast<NativeCall*>(ip->pointer)->collects()) [[unlikely]]
    heap::wipeStackAndGive<loopFrameBytes>(0);
  A = callHidingInterpreter<callNative>(thread, scannedEnd, *static_cast<NativeCall*>(ip->pointer), registers);
  if (thread.exception != nullptr) [[unlikely]]
    goto unwind;
  NEXT();
Math:
  A = toSlot(reinterpret_cast<MathFunction>(ip->pointer)(fromSlot<double>(B), fromSlot<double>(C)));
  NEXT();
Link: {
  const Method& primitive = *frame->code->method;
  const Slot operand = registers[primitive.linker == Linker::InvokeBasic ? 0 : primitive.signature->slotCount - 1];
  arguments = registers;
  frame = static_cast<ZeroFrame*>(frame->previous);
  thread.topFrame = frame;
  callee =
      leavePending(linkerTarget(thread, primitive.linker, fromSlot<Object*>(operand), fromSlot<Object*>(arguments[0])));
  if (callee == nullptr) goto threw;
  ip = nullptr;
  goto call;
}
Abstract:
  thread.topFrame = frame->previous;
  leavePending(raiseAbstractCall(thread, fromSlot<Object*>(registers[0])->type(), *frame->code->method));
  goto pop;

hotLoop: {
  Code* code = ATTEMPT(prepareRepeat(thread, *frame));
  if (code == nullptr) goto Jump;
  heap::wipeStackAndGive<loopFrameBytes>(0);
  result = callHidingInterpreter<enterLoop>(thread, scannedEnd, *code, frame);
  if (thread.resumption == nullptr) {
    if (!unlockMethod(thread, *frame).ok() || thread.exception != nullptr) goto pop;
    goto leave;
  }
  if (thread.hasValuesUpTo(registers + roomToResume(thread, *thread.resumption))) {
    frame = pushResumedFrames(thread, *takeLoopResumption(thread, *frame), registers);
    goto resume;
  }
  result = resume(thread, takeLoopResumption(thread, *frame));
  if (thread.exception != nullptr) goto pop;
  goto leave;
}

nullPointer:
  RAISE(thread.raise(Error::NullPointer));
outOfBounds:
  RAISE(raiseIndexOutOfBounds(thread, fromSlot<int32_t>(C), fromSlot<Array*>(B)->length()));
wrongElement:
  RAISE(thread.raiseMessage(Error::ArrayStore, fromSlot<Object*>(A)->type().externalName()));
divisionByZero:
  RAISE(thread.raiseMessage(Error::Arithmetic, "/ by zero"));

unwind:
  thread.poll();  // handlers alone can make a loop
  ip = findHandler(thread, *frame);
  if (ip != nullptr) {
    registers = frame->registers;
    branches = frame->translation->branches();
    DISPATCH();
  }
  leavePending(frame->translation->checksMonitors ? abandonMonitors(thread, *frame) : unlockMethod(thread, *frame));
pop:
  frame = static_cast<ZeroFrame*>(frame->previous);
  thread.topFrame = frame;
threw:
  if (frame == boundary) return 0;
  thread.valueTop = frame->registers + frame->translation->registerCount;
  goto unwind;
}

// This frame is scanned for as long as the method runs, so it is not the one that had the arguments.
[[gnu::noinline]] Slot interpretReceived(Thread& thread, Method& method) {
  __builtin_unwind_init();
  const EngineScope engine(thread, true);
  Slot* arguments = thread.valueTop;
  thread.valueTop = arguments + method.signature->slotCount;
  const Slot result =
      thread.checkStack(&method).ok() ? execute(&thread, thread.topFrame, &method, arguments, addressBelowFrame()) : 0;
  thread.valueTop = arguments;
  return result;
}

[[gnu::noinline]] Slot interpretAtLimit(Thread* thread, Code* code, Word w0, Word w1, Word w2, Word w3, double f0,
                                        double f1, double f2, double f3) {
  Method& method = *code->method;
  if (!valueLimitReached(*thread, method, thread->valueTop + method.signature->slotCount).ok()) return 0;
  receiveArguments(*thread, *method.signature, {w0, w1, w2, w3}, {f0, f1, f2, f3}, thread->valueTop);
  return interpretReceived(*thread, method);
}

Slot interpret(Thread* thread, Code* code, Word w0, Word w1, Word w2, Word w3, double f0, double f1, double f2,
               double f3) {
  Method& method = *code->method;
  if (thread->valueLimit - thread->valueTop <= method.signature->slotCount) [[unlikely]]
    return interpretAtLimit(thread, code, w0, w1, w2, w3, f0, f1, f2, f3);
  receiveArguments(*thread, *method.signature, {w0, w1, w2, w3}, {f0, f1, f2, f3}, thread->valueTop);
  return interpretReceived(*thread, method);
}

[[gnu::noinline]] Slot resume(Thread& thread, std::unique_ptr<Resumption> resumption) {
  __builtin_unwind_init();
  const EngineScope engine(thread, true);
  Frame* boundary = thread.topFrame;
  Slot* base = thread.valueTop;
  std::optional<ValueStackExtension> extension;
  // With twice the room, a loop that goes to compiled code and back is resumed in place from then on.
  if (const ptrdiff_t room = roomToResume(thread, *resumption); !thread.hasValuesUpTo(base + room))
    extension.emplace(thread, 2 * room);
  pushResumedFrames(thread, *resumption, thread.valueTop);
  resumption.reset();
  const Slot result = execute(&thread, boundary, nullptr, nullptr, addressBelowFrame());
  thread.valueTop = base;
  return result;
}

}  // namespace

void install() {
  execute(nullptr, nullptr, nullptr, nullptr, 0);
  interpreterEntry = interpret;
  engines.resume = resume;
  engines.trap = trap;
  engines.translateAhead = translateAhead;
  engines.clearDeadRegisters = clearDeadRegisters;
}

}  // namespace thresher::zero
