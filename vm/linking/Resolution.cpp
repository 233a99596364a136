// An entry of the constant pool is 0, or by the constant's tag:
//
//   Class, String, MethodType, MethodHandle   the Class or the Object; or a Failure, with the low bit set
//   Dynamic                                   the address of a Slot; or a Failure
//   Fieldref                                  the Field
//   the method references, InvokeDynamic      a list of Calls
//
// Threads resolve without a lock, and the first outcome to be stored is everyone's.
#include "vm/linking/Resolution.h"

#include "vm/allocation/Allocation.h"
#include "vm/allocation/Strings.h"
#include "vm/heap/Lifetime.h"
#include "vm/linking/Dynamic.h"
#include "vm/linking/Linkage.h"
#include "vm/linking/Lookup.h"
#include "vm/loading/Access.h"
#include "vm/loading/Loader.h"
#include "vm/loading/Loading.h"
#include "vm/objects/ConstantPool.h"
#include "vm/objects/Names.h"
#include "vm/threads/Call.h"
#include "vm/threads/Thread.h"

namespace thresher {
namespace {

// What is needed to raise an equal LinkageError again. The error itself would keep every class in its stack trace
// alive.
struct Failure {
  Class* type;
  Object* message;
  const Failure* cause;
};
constexpr uintptr_t failed = 1;

struct Call {
  uintptr_t use;  // the bytecode, or the address of an invokedynamic instruction
  CallTarget target;
  const Failure* failure;
  const Call* next;
};

uintptr_t successAt(ConstantPool& pool, uint16_t index) {
  const uintptr_t entry = pool.entryAt(index).load(std::memory_order_acquire);
  return (entry & failed) != 0 ? 0 : entry;
}

template <class T>
T* keep(Class& from, const T& record) {
  const std::scoped_lock guard(classLock());
  return from.lifetime->keep(record);
}

const Failure* summarize(Class& from, Object& throwable, const Failure* cause) {
  Object* message = library::Throwable_detailMessage.get(throwable);
  from.lifetime->retain(message);
  from.lifetime->retain(&throwable.type());
  return keep(from, Failure{&throwable.type(), message, cause});
}

// Null unless the pending exception is of the kind that is remembered.
const Failure* pendingFailure(Thread& thread, Class& from) {
  Object& error = *thread.exception;
  if (!error.type().isSubtypeOf(*library::LinkageError_class)) return nullptr;
  Object* cause = library::Throwable_cause.get(error);
  return summarize(from, error, cause == nullptr || cause == &error ? nullptr : summarize(from, *cause, nullptr));
}

// A program's own exception class may have no constructor that suits: then only Throwable's runs.
Result<Object*> recreate(Thread& thread, const Failure& failure) {
  constexpr std::string_view withMessage = "(Ljava/lang/String;)V";
  Method* constructor = failure.type->findMethod("<init>", withMessage);
  if (constructor == nullptr) constructor = library::Throwable_class->findMethod("<init>", withMessage);
  Object* throwable = TRY(allocateInstance(thread, *failure.type));
  TRY(call(thread, *constructor, throwable, failure.message));
  if (failure.cause != nullptr) library::Throwable_cause.set(*throwable, TRY(recreate(thread, *failure.cause)));
  return throwable;
}

Thrown raiseAgain(Thread& thread, const Failure& failure) { return thread.raise(*TRY(recreate(thread, failure))); }

// `resolve` gives the entry's contents, and has made the lifetime retain them.
Result<uintptr_t> resolveOnce(Thread& thread, ConstantPool& pool, uint16_t index,
                              FunctionRef<Result<uintptr_t>()> resolve) {
  uintptr_t entry = pool.entryAt(index).load(std::memory_order_acquire);
  if (entry == 0) {
    const Result<uintptr_t> result = resolve();
    const Failure* failure = result.ok() ? nullptr : pendingFailure(thread, pool.holder);
    if (!result.ok() && failure == nullptr) return Thrown{};
    if (failure != nullptr) pool.hasFailure.store(true, std::memory_order_relaxed);
    const uintptr_t outcome = result.ok() ? result.value() : reinterpret_cast<uintptr_t>(failure) | failed;
    if (pool.entryAt(index).compare_exchange_strong(entry, outcome)) return result;
    thread.takeException();
  }
  if ((entry & failed) != 0) return raiseAgain(thread, *reinterpret_cast<const Failure*>(entry & ~failed));
  return entry;
}

Result<uintptr_t> linkConstant(Thread& thread, ConstantPool& pool, uint16_t index) {
  const Constant& constant = pool.file->constants[index];
  Object* object = nullptr;
  switch (constant.tag) {
    case ConstantTag::String: object = TRY(internString(thread, constant.symbol->text())); break;
    case ConstantTag::MethodType: object = TRY(linkMethodType(thread, pool.holder, constant.symbol)); break;
    case ConstantTag::MethodHandle: object = TRY(linkMethodHandle(thread, pool, index)); break;
    default: {
      const Slot value = TRY(linkDynamicConstant(thread, pool, index));
      if (basicTypeOf(pool.file->member(index).descriptor->text().front()) == BasicType::Reference) {
        pool.holder.lifetime->retain(fromSlot<Object*>(value));
      }
      return reinterpret_cast<uintptr_t>(keep(pool.holder, value));
    }
  }
  pool.holder.lifetime->retain(object);
  return reinterpret_cast<uintptr_t>(object);
}

bool wantsStatic(Bytecode access) { return access == Bytecode::getstatic || access == Bytecode::putstatic; }

// JVMS 6.5, putfield and putstatic.
bool violatesFinal(const Method& from, const Field& field, Bytecode access) {
  if (!field.is(acc::Final) || access == Bytecode::getfield || access == Bytecode::getstatic) return false;
  const bool inInitializer = field.is(acc::Static) ? from.isClassInitializer() : from.isConstructor();
  return field.holder != from.holder || (from.file().major >= version::Java9 && !inInitializer);
}

Thrown raiseFinalViolation(Thread& thread, const Method& from, const Field& field) {
  const std::string update =
      fmt::format("Update to {} final field {}.{}", field.is(acc::Static) ? "static" : "non-static",
                  field.holder->externalName(), field.name()->text());
  if (field.holder != from.holder) {
    return thread.raise(Error::IllegalAccess,
                        "{} attempted from a different class ({}) than the field's declaring class", update,
                        from.holder->externalName());
  }
  return thread.raise(Error::IllegalAccess, "{} attempted from a different method ({}) than the initializer method {} ",
                      update, from.name->text(), field.is(acc::Static) ? "<clinit>" : "<init>");
}

// An invoke instruction, which stays the same if its method is redefined while it is being linked.
struct CallSite {
  CallSite(const Method& from, const Instruction& invoke)
      : pool(*from.pool),
        index(invoke.index()),
        use(invoke.bytecode() == Bytecode::invokedynamic ? reinterpret_cast<uintptr_t>(&from.info->code[invoke.bci()])
                                                         : static_cast<uintptr_t>(invoke.bytecode())) {}

  [[nodiscard]] const Call* find() const {
    const auto* call = reinterpret_cast<const Call*>(successAt(pool, index));
    while (call != nullptr && call->use != use) call = call->next;
    return call;
  }

  // Returns another thread's, if that came first.
  const Call* add(const CallTarget& target, const Failure* failure) const {
    const std::scoped_lock guard(classLock());
    if (const Call* earlier = find()) return earlier;
    if (failure != nullptr) pool.hasFailure.store(true, std::memory_order_relaxed);
    std::atomic<uintptr_t>& entry = pool.entryAt(index);
    const Call* call =
        pool.holder.lifetime->keep(Call{use, target, failure, reinterpret_cast<const Call*>(entry.load())});
    entry.store(reinterpret_cast<uintptr_t>(call), std::memory_order_release);
    return call;
  }

  ConstantPool& pool;
  uint16_t index;
  uintptr_t use;
};

// An adapter is usually in a hidden class that nothing else holds.
Result<CallTarget> retained(Class& from, Result<CallTarget> adapter) {
  from.lifetime->retain(adapter.value().method);
  from.lifetime->retain(adapter.value().appendix);
  return adapter;
}

Result<CallTarget> linkInstruction(Thread& thread, ConstantPool& pool, const Instruction& invoke) {
  Class& from = pool.holder;
  const uint16_t index = invoke.index();
  if (invoke.bytecode() == Bytecode::invokedynamic) return retained(from, linkCallSite(thread, pool, index));
  // For the other two instructions, linkCall has its own words for a class of the wrong kind.
  const bool takesEither = invoke.bytecode() == Bytecode::invokestatic || invoke.bytecode() == Bytecode::invokespecial;
  Class& referenced = *TRY(takesEither ? resolveMethodOwner(thread, pool, index)
                                       : resolveClass(thread, pool, pool.file->constants[index].first));
  const auto [name, descriptor] = pool.file->member(index);
  const CallTarget target = TRY(linkCall(thread, {referenced, name, descriptor, &from}, invoke.bytecode()));
  if (!isPolymorphic(*target.method)) return target;
  return retained(from, linkAdapter(thread, from, *target.method, descriptor));
}

}  // namespace

Class* peekClass(ConstantPool& pool, uint16_t index) { return reinterpret_cast<Class*>(successAt(pool, index)); }

// JVMS 5.4.3.1. The loader keeps the class alive.
Result<Class*> resolveClass(Thread& thread, ConstantPool& pool, uint16_t index) {
  if (Class* type = peekClass(pool, index)) return type;
  return reinterpret_cast<Class*>(TRY(resolveOnce(thread, pool, index, [&]() -> Result<uintptr_t> {
    Class* type = TRY(loadClass(thread, *pool.holder.loader, pool.file->constants[index].symbol));
    TRY(checkPackageAccess(thread, *pool.holder.loader, *type, pool.holder.protectionDomain()));
    TRY(checkClassAccess(thread, pool.holder, *type));
    return reinterpret_cast<uintptr_t>(type);
  })));
}

Result<Class*> resolveMethodOwner(Thread& thread, ConstantPool& pool, uint16_t index) {
  const Constant& constant = pool.file->constants[index];
  Class* owner = TRY(resolveClass(thread, pool, constant.first));
  if (owner->isInterface() == (constant.tag == ConstantTag::InterfaceMethodref)) return owner;
  const auto [name, descriptor] = pool.file->member(index);
  return thread.raise(Error::IncompatibleClassChange, "Method '{}' must be {}Methodref constant",
                      externalMethodName(owner, name, descriptor), owner->isInterface() ? "Interface" : "");
}

std::optional<Slot> peekConstant(ConstantPool& pool, uint16_t index) {
  const Constant& constant = pool.file->constants[index];
  if (constant.tag >= ConstantTag::Integer && constant.tag <= ConstantTag::Double) return constant.bits;
  const uintptr_t entry = successAt(pool, index);
  if (entry == 0) return std::nullopt;
  if (constant.tag == ConstantTag::Class) return toSlot(reinterpret_cast<Class*>(entry)->mirror);
  return constant.tag == ConstantTag::Dynamic ? *reinterpret_cast<const Slot*>(entry) : entry;
}

Result<Slot> resolveConstant(Thread& thread, ConstantPool& pool, uint16_t index) {
  for (;;) {
    if (const std::optional<Slot> value = peekConstant(pool, index)) return *value;
    if (pool.file->constants[index].tag == ConstantTag::Class) {
      TRY(resolveClass(thread, pool, index));
    } else {
      TRY(resolveOnce(thread, pool, index, [&] { return linkConstant(thread, pool, index); }));
    }
  }
}

Field* peekField(Method& from, const Instruction& access) {
  auto* field = reinterpret_cast<Field*>(successAt(*from.pool, access.index()));
  const bool suits = field != nullptr && field->is(acc::Static) == wantsStatic(access.bytecode()) &&
                     !violatesFinal(from, *field, access.bytecode());
  return suits ? field : nullptr;
}

// Once the class is resolved the outcome cannot change, so a failure needs no record; nor does a method's.
Result<Field*> resolveField(Thread& thread, Method& from, const Instruction& access) {
  if (Field* field = peekField(from, access)) return field;
  ConstantPool& pool = *from.pool;
  Class& referenced = *TRY(resolveClass(thread, pool, pool.file->constants[access.index()].first));
  const auto [name, descriptor] = pool.file->member(access.index());
  Field* field = TRY(linkField(thread, {referenced, name, descriptor, from.holder}));
  pool.entryAt(access.index()).store(reinterpret_cast<uintptr_t>(field), std::memory_order_release);
  if (field->is(acc::Static) != wantsStatic(access.bytecode())) {
    return thread.raise(Error::IncompatibleClassChange, "Expected {} field {}.{}",
                        field->is(acc::Static) ? "non-static" : "static", referenced.externalName(), name->text());
  }
  if (violatesFinal(from, *field, access.bytecode())) return raiseFinalViolation(thread, from, *field);
  return field;
}

const CallTarget* peekCall(Method& from, const Instruction& invoke) {
  const Call* call = CallSite(from, invoke).find();
  return call == nullptr || call->failure != nullptr ? nullptr : &call->target;
}

void rememberOutcome(ConstantPool& pool, uint16_t index, const void* outcome) {
  uintptr_t unresolved = 0;
  pool.entryAt(index).compare_exchange_strong(unresolved, reinterpret_cast<uintptr_t>(outcome));
}

void rememberCall(Method& from, const Instruction& invoke, const CallTarget& target) {
  CallSite(from, invoke).add(target, nullptr);
}

Result<const CallTarget*> resolveCall(Thread& thread, Method& from, const Instruction& invoke) {
  const CallSite site(from, invoke);
  const Call* call = site.find();
  if (call == nullptr) {
    const Result<CallTarget> result = linkInstruction(thread, site.pool, invoke);
    const bool remembersFailure = !result.ok() && invoke.bytecode() == Bytecode::invokedynamic;
    const Failure* failure = remembersFailure ? pendingFailure(thread, *from.holder) : nullptr;
    if (!result.ok() && failure == nullptr) return Thrown{};
    call = site.add(result.value(), failure);
    if (failure != nullptr && call->failure == failure) return Thrown{};
    thread.takeException();
  }
  if (call->failure != nullptr) return raiseAgain(thread, *call->failure);
  return &call->target;
}

}  // namespace thresher
