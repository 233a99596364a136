#include "shark/support/Helpers.h"

#include <algorithm>
#include <array>

#include "shark/support/Deoptimization.h"
#include "shark/support/Description.h"
#include "vm/allocation/Allocation.h"
#include "vm/heap/DeadStack.h"
#include "vm/leaves/Leaves.h"
#include "vm/linking/Dispatch.h"
#include "vm/linking/Execution.h"
#include "vm/linking/InstructionErrors.h"
#include "vm/natives/Binding.h"
#include "vm/natives/Handles.h"
#include "vm/objects/Library.h"
#include "vm/support/Fatal.h"
#include "vm/support/Settings.h"
#include "vm/threads/Monitors.h"
#include "vm/threads/Threads.h"

namespace thresher::shark {
namespace {

// After this many calls of the resolving helpers it is worth compiling again; twice as many the next time.
constexpr uint64_t toleratedLateResolutions = 2000;

// Links the calling frame, at its position, for as long as a helper runs. A helper that may block or raise needs one.
class Caller {
 public:
  // If the code has not linked its frame record, `position` is the record's address, and the call site is in it.
  Caller(Thread& thread, CompiledCode& code, Slot position)
      : thread(thread),
        code(code),
        top_(thread.topFrame),
        frame_(code.linksFrame ? *top_ : *fromSlot<Frame*>(position)) {
    if (code.linksFrame) {
      frame_.position = static_cast<uintptr_t>(position);
    } else {
      frame_.previous = top_;
      frame_.code = &code;
      std::atomic_signal_fence(std::memory_order_seq_cst);  // for the sampler
      thread.topFrame = &frame_;
    }
  }
  Caller(const Caller&) = delete;
  Caller& operator=(const Caller&) = delete;
  ~Caller() { thread.topFrame = top_; }

  [[nodiscard]] const InlinedPosition& position() const {
    return code.description->positions[placeOfCall(frame_.position)];
  }
  [[nodiscard]] Method& method() const { return *position().method; }
  [[nodiscard]] Instruction instruction() const { return {method().info->code, static_cast<uint32_t>(position().bci)}; }

  // For a failure that the interpreter, trying again, does not note.
  template <class T>
  Result<T> noteIfThrown(Result<T> result) const {
    if (!result.ok()) Profile::of(method()).note(position().bci, Profile::Threw);
    return result;
  }

  void countLateResolution() const {
    Description& description = Description::of(code);
    std::atomic<uint32_t>& times = description.entryPoint.earlyCompilations;
    const uint64_t limit = toleratedLateResolutions << std::min(times.load(std::memory_order_relaxed), 32U);
    if (description.lateResolutions.fetch_add(1, std::memory_order_relaxed) == limit) revoke(code, &times);
  }

  Thread& thread;
  CompiledCode& code;

 private:
  Frame* top_;
  Frame& frame_;
};

// The frame of the native method that a helper stands for, so that stack traces show it.
class NativeFrame {
 public:
  NativeFrame(Thread& thread, Method& method) : thread_(thread), frame_{thread.topFrame, &method.interpreted, 0} {
    std::atomic_signal_fence(std::memory_order_seq_cst);  // for the sampler
    thread.topFrame = &frame_;
  }
  NativeFrame(const NativeFrame&) = delete;
  NativeFrame& operator=(const NativeFrame&) = delete;
  ~NativeFrame() { thread_.topFrame = frame_.previous; }

 private:
  Thread& thread_;
  Frame frame_;
};

// A debugger can do little with a frame that has stopped at a poll, so such a thread goes on to the interpreter.
bool maySuspend(const Caller& caller) { return !settings.isDebuggable || caller.code.method->is(acc::Native); }

// At a method's start the code cannot leave, so its next poll must not pass.
void pollAgainIfStale(const Caller& caller) {
  if (caller.code.isStale) caller.thread.stackLimit = pollRequested;
}

bool stackLimit(const Caller& caller, bool /*unused*/) {
  Thread& thread = caller.thread;
  const bool hasRoom = thread.stackLimitReached(nullptr, maySuspend(caller)).ok();
  // A recursion may have no loop, and call nothing that is interpreted.
  constexpr uint32_t mostPollsPassed = 1000;
  thread_local uint32_t pollsPassed = 0;
  pollsPassed = thread.isSuspended() ? pollsPassed + 1 : 0;
  if (pollsPassed > mostPollsPassed) caller.code.invalidate();
  pollAgainIfStale(caller);
  return hasRoom;
}

bool poll(const Caller& caller, bool watchesScopes) {
  Thread& thread = caller.thread;
  const uint32_t closedBefore = closedScopes.load(std::memory_order_relaxed);
  if (thread.isPollRequested()) thread.answerPoll(maySuspend(caller));
  const bool hasClosedScope = watchesScopes && closedScopes.load(std::memory_order_relaxed) != closedBefore;
  if (!hasClosedScope && !thread.isSuspended()) return thread.hasExceptionWaiting() || caller.code.isStale;
  Description::of(caller.code).deoptimizations.store(0, std::memory_order_relaxed);  // no speculation has failed
  return true;
}

bool count(const Caller& caller, bool inLoop) {
  const bool shouldLeave = engines.compiler.load()->countdownEnded(caller.thread, caller.code, inLoop);
  // Leaving for that reason is not a failed speculation.
  if (shouldLeave) Description::of(caller.code).deoptimizations.store(0, std::memory_order_relaxed);
  const bool mustLeave = poll(caller, false);
  if (!inLoop) pollAgainIfStale(caller);
  return mustLeave || shouldLeave;
}

Slot framedLeaf(const Caller& caller, void* call, Slot a, Slot b, Slot c, Slot d, Slot e, Slot f, Slot g, Slot h,
                Slot i) {
  const std::array<Slot, Leaf::mostSlots> locals{a, b, c, d, e, f, g, h, i};
  return reinterpret_cast<Leaf::Call>(call)(caller.thread, locals.data());
}

Result<Method*> resolveCallee(const Caller& caller, Object* receiver) {
  const Instruction invoke = caller.instruction();
  caller.countLateResolution();
  return prepareCallee(caller.thread, *TRY(resolveCall(caller.thread, caller.method(), invoke)), invoke.bytecode(),
                       receiver);
}

Result<bool> raise(const Caller& caller, int32_t failure, Slot first, Slot second) {
  Thread& thread = caller.thread;
  auto* object = fromSlot<Object*>(first);
  if (static_cast<Failure>(failure) != Failure::NotOwner)
    Profile::of(caller.method()).note(caller.position().bci, Profile::Threw);
  switch (static_cast<Failure>(failure)) {
    case Failure::NullPointer: return thread.raise(Error::NullPointer);
    case Failure::DivisionByZero: return thread.raiseMessage(Error::Arithmetic, "/ by zero");
    case Failure::NotOwner: return thread.raise(Error::IllegalMonitorState, "current thread is not owner");
    case Failure::IndexOutOfBounds:
      return raiseIndexOutOfBounds(thread, fromSlot<int32_t>(first), fromSlot<int32_t>(second));
    case Failure::ClassCast: return raiseClassCast(thread, object->type(), *fromSlot<Class*>(second));
    case Failure::ArrayStore: return thread.raiseMessage(Error::ArrayStore, object->type().externalName());
    case Failure::WrongReceiver: TRY(resolveCallee(caller, object)); [[fallthrough]];
    default: fatal("compiled code of {} reported failure {} wrongly", caller.method().qualifiedName(), failure);
  }
}

Result<Object*> newInstance(const Caller& caller, Class* type) {
  return caller.noteIfThrown(allocateInstance(caller.thread, *type));
}

Result<Object*> construct(const Caller& caller, Object* object) {
  TRY(registerFinalizer(caller.thread, *object));
  return object;
}

Result<Array*> newArray(const Caller& caller, Class* type, int32_t length) {
  return caller.noteIfThrown(allocateArray(caller.thread, *type, length));
}

Result<Array*> newMultiArray(const Caller& caller, Class* type, const Slot* slots, int32_t dimensions) {
  std::array<int32_t, UINT8_MAX> lengths{};
  std::transform(slots, slots + dimensions, lengths.begin(), fromSlot<int32_t>);
  return allocateMultiArray(caller.thread, *type, std::span(lengths).first(dimensions));
}

Result<Method*> select(const Caller& caller, Class* type, Method* key) {
  return caller.noteIfThrown(selectInterfaceMethod(caller.thread, *type, *key));
}

int32_t hash(const Caller& /*caller*/, Object* object) { return identityHash(*object); }

Result<Object*> clone(const Caller& caller, Object* original) {
  const NativeFrame frame(caller.thread, *library::Object_clone);
  return cloneObject(caller.thread, *original);
}

Result<Class*> classOperand(const Caller& caller) {
  caller.countLateResolution();
  return prepareClass(caller.thread, caller.method(), caller.instruction());
}

Result<Slot> constantOperand(const Caller& caller) {
  caller.countLateResolution();
  return resolveConstant(caller.thread, *caller.method().pool, caller.instruction().index());
}

Result<Slot> fieldOperand(const Caller& caller) {
  caller.countLateResolution();
  const Field& field = *TRY(prepareField(caller.thread, caller.method(), caller.instruction()));
  return field.offset + (field.is(acc::Static) ? toSlot(field.holder->mirror) : 0);
}

Object* appendix(const Caller& caller) { return peekCall(caller.method(), caller.instruction())->appendix; }

// If the class cannot be resolved, that error goes on to the later handlers instead.
Result<bool> catches(const Caller& caller, int32_t index) {
  caller.countLateResolution();
  Object* exception = caller.thread.takeException();
  const Class* caught = TRY(resolveClass(caller.thread, *caller.method().pool, static_cast<uint16_t>(index)));
  caller.thread.exception = exception;
  return exception->type().isSubtypeOf(*caught);
}

Result<void*> bind(const Caller& caller) {
  while (true) {
    if (void* function = caller.method().nativeFunction.load(std::memory_order_acquire)) return function;
    TRY(bindNative(caller.thread, caller.method()));
  }
}

// With an exception pending, a native method may return anything.
Object* decode(const Caller& caller, Handle handle) {
  return caller.thread.exception != nullptr ? nullptr : decodeHandle(caller.thread, handle);
}

template <class T>
using AsSlot = Slot;

template <class T>
Slot encode(T value) {
  return toSlot(value);
}
template <class T>
Slot encode(Result<T> result) {
  return toSlot(leavePending(result));
}

template <auto function, class R, class... Parameters>
void* entryOf(R (* /*deduced*/)(const Caller&, Parameters...)) {
  Slot (*const entry)(Thread*, CompiledCode*, Slot, AsSlot<Parameters>...) =
      [](Thread* thread, CompiledCode* code, Slot position, AsSlot<Parameters>... arguments) {
        return encode(function(Caller(*thread, *code, position), fromSlot<Parameters>(arguments)...));
      };
  return reinterpret_cast<void*>(entry);
}

template <auto function>
void* entry() {
  return entryOf<function>(function);
}

template <bool (*function)(const Caller&, bool)>
[[gnu::noinline]] Slot answerApart(Thread* thread, CompiledCode* code, Slot position, Slot argument) {
  return toSlot(function(Caller(*thread, *code, position), fromSlot<bool>(argument)));
}

// See Thread::wipingPolls.
template <bool (*function)(const Caller&, bool)>
void* wipingEntry() {
  Slot (*const entry)(Thread*, CompiledCode*, Slot, Slot) = [](Thread* thread, CompiledCode* code, Slot position,
                                                               Slot argument) {
    constexpr size_t bytes = 2048;
    return heap::wipeStackAndGive<bytes>(answerApart<function>(thread, code, position, argument));
  };
  return reinterpret_cast<void*>(entry);
}

// These are hot, and mostly finish without linking the caller's frame.
Slot searchQuickly(Thread* /*thread*/, CompiledCode* /*code*/, Slot /*position*/, Slot type, Slot super) {
  return toSlot(fromSlot<Class*>(type)->searchSupertypes(*fromSlot<Class*>(super)));
}

Slot selectQuickly(Thread* thread, CompiledCode* code, Slot position, Slot type, Slot key) {
  if (Method* remembered = rememberedSelection(*fromSlot<Class*>(type), *fromSlot<Method*>(key)))
    return toSlot(remembered);
  return encode(select(Caller(*thread, *code, position), fromSlot<Class*>(type), fromSlot<Method*>(key)));
}

Slot copyQuickly(Thread* thread, CompiledCode* code, Slot position, Slot source, Slot sourceIndex, Slot target,
                 Slot targetIndex, Slot length) {
  auto* from = fromSlot<Object*>(source);
  auto* to = fromSlot<Object*>(target);
  const auto fromIndex = fromSlot<int32_t>(sourceIndex);
  const auto toIndex = fromSlot<int32_t>(targetIndex);
  if (tryCopyArray(from, fromIndex, to, toIndex, fromSlot<int32_t>(length))) return toSlot(true);
  const Caller caller(*thread, *code, position);
  const NativeFrame frame(*thread, *library::System_arraycopy);
  return toSlot(copyArray(*thread, from, fromIndex, to, toIndex, fromSlot<int32_t>(length)).ok());
}

Slot cloneQuickly(Thread* thread, CompiledCode* code, Slot position, Slot original) {
  if (Object* copy = tryCloneInstance(*thread, *fromSlot<Object*>(original))) return toSlot(copy);
  return encode(clone(Caller(*thread, *code, position), fromSlot<Object*>(original)));
}

Slot lockQuickly(Thread* thread, CompiledCode* code, Slot position, Slot locked, Slot locker) {
  auto* object = fromSlot<Object*>(locked);
  if (!tryLock(*thread, *object)) {
    const Caller caller(*thread, *code, position);
    lockSlowly(*thread, *object, true);
  }
  thread->heldMonitors.push({object, fromSlot<Method*>(locker)});
  return toSlot(true);
}

Slot unlockQuickly(Thread* thread, CompiledCode* /*code*/, Slot /*position*/, Slot locked) {
  auto* object = fromSlot<Object*>(locked);
  thread->heldMonitors.remove(object);
  return toSlot(tryUnlock(*thread, *object));
}

void* entryFor(Helper helper) {
  switch (helper) {
    case Helper::StackLimit: return wipingEntry<stackLimit>();
    case Helper::Poll: return wipingEntry<poll>();
    case Helper::Count: return entry<count>();
    case Helper::Raise: return entry<raise>();
    case Helper::Deoptimize: return reinterpret_cast<void*>(deoptimize);
    case Helper::New: return entry<newInstance>();
    case Helper::NewArray: return entry<newArray>();
    case Helper::NewMultiArray: return entry<newMultiArray>();
    case Helper::SelectMethod: return reinterpret_cast<void*>(selectQuickly);
    case Helper::SearchSupertypes: return reinterpret_cast<void*>(searchQuickly);
    case Helper::Lock: return reinterpret_cast<void*>(lockQuickly);
    case Helper::Unlock: return reinterpret_cast<void*>(unlockQuickly);
    case Helper::CopyArray: return reinterpret_cast<void*>(copyQuickly);
    case Helper::Clone: return reinterpret_cast<void*>(cloneQuickly);
    case Helper::RegisterFinalizer: return entry<construct>();
    case Helper::IdentityHash: return entry<hash>();
    case Helper::CallLeaf: return entry<framedLeaf>();
    case Helper::ResolveClass: return entry<classOperand>();
    case Helper::ResolveConstant: return entry<constantOperand>();
    case Helper::ResolveField: return entry<fieldOperand>();
    case Helper::ResolveCallee: return entry<resolveCallee>();
    case Helper::ResolveAppendix: return entry<appendix>();
    case Helper::Catches: return entry<catches>();
    case Helper::BindNative: return entry<bind>();
    case Helper::DecodeHandle: return entry<decode>();
    case Helper::End: break;
  }
  return nullptr;
}

}  // namespace

void* helperTable() {
  static auto table = [] {
    std::array<void*, static_cast<size_t>(Helper::End)> entries{};
    for (size_t i = 0; i < entries.size(); i++) entries[i] = entryFor(static_cast<Helper>(i));
    return entries;
  }();
  return static_cast<void*>(table.data());
}

}  // namespace thresher::shark
