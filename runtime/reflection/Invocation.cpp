// Method.invoke and Constructor.newInstance, until the library generates an accessor. It has checked access.
#include <alloca.h>

#include "runtime/bridge/Bridge.h"
#include "runtime/reflection/Conversion.h"
#include "runtime/reflection/Members.h"
#include "runtime/reflection/Reflection.h"
#include "vm/allocation/Allocation.h"
#include "vm/linking/Boxes.h"
#include "vm/linking/Dispatch.h"
#include "vm/linking/Initialization.h"
#include "vm/threads/Call.h"

namespace thresher {
namespace {

Result<Slot> convert(Thread& thread, Object* argument, const Class& type) {
  if (type.isPrimitive()) return unboxAndWiden(thread, argument, type.basicType);
  if (argument != nullptr && !argument->type().isSubtypeOf(type)) {
    return thread.raise(Error::IllegalArgument, "argument type mismatch");
  }
  return toSlot(argument);
}

// `receiver` is null if the method is static.
Result<Slot> callWith(Thread& thread, Method& method, Object* receiver, Array& parameterTypes, Array* arguments) {
  if (parameterTypes.length() != (arguments == nullptr ? 0 : arguments->length())) {
    return thread.raise(Error::IllegalArgument, "wrong number of arguments");
  }
  // On the stack, where the collector sees them, and with no spare room for it to find stale references in.
  const size_t slotCount = parameterTypes.length() + size_t{receiver == nullptr ? 0U : 1U};
  auto* slots = static_cast<Slot*>(alloca(slotCount * sizeof(Slot)));
  size_t count = 0;
  if (receiver != nullptr) slots[count++] = toSlot(receiver);
  for (int32_t i = 0; i < parameterTypes.length(); i++) {
    slots[count++] = TRY(convert(thread, arguments->references()[i], Class::ofMirror(*parameterTypes.references()[i])));
  }
  const Result<Slot> result = callMethod(thread, method, {slots, count});
  return result.ok() ? result : wrapPending(thread, Error::InvocationTarget);
}

}  // namespace

Result<Object*> invokeReflected(Thread& thread, Object& method, Object* receiver, Array* arguments) {
  Method* target = &methodOfReflected(method);
  TRY(initializeClass(thread, *target->holder));
  if (target->is(acc::Static)) {
    receiver = nullptr;
  } else {
    if (receiver == nullptr) return thread.raise(Error::NullPointer);
    if (!receiver->type().isSubtypeOf(*target->holder)) {
      return thread.raise(Error::IllegalArgument, "object is not an instance of declaring class");
    }
    target = selectMethod(thread, receiver->type(), *target).value();
    if (target == nullptr) return wrapPending(thread, Error::InvocationTarget);
  }
  const Slot result =
      TRY(callWith(thread, *target, receiver, *library::ReflectMethod_parameterTypes.get(method), arguments));
  return box(thread, target->signature->result, result);
}

Result<Object*> constructReflected(Thread& thread, Object& constructor, Array* arguments) {
  Method& target = methodOfReflected(constructor);
  Class& type = *target.holder;
  TRY(initializeClass(thread, type));
  if (type.is(acc::Abstract)) return thread.raiseMessage(Error::InstantiationException, type.externalName());
  if (&type == library::Class_class) return thread.raiseMessage(Error::IllegalAccessException, type.externalName());
  Object* instance = TRY(allocateInstance(thread, type));
  TRY(callWith(thread, target, instance, *library::ReflectConstructor_parameterTypes.get(constructor), arguments));
  return instance;
}

JVM_EXPORT jobject JVM_InvokeMethod(JNIEnv* env, jobject method, jobject receiver, jobjectArray arguments) {
  const VmEntry inVm(env);
  return local(
      env, invokeReflected(threadOf(env), *objectOf(env, method), objectOf(env, receiver), arrayOf(env, arguments)));
}

JVM_EXPORT jobject JVM_NewInstanceFromConstructor(JNIEnv* env, jobject constructor, jobjectArray arguments) {
  const VmEntry inVm(env);
  return local(env, constructReflected(threadOf(env), *objectOf(env, constructor), arrayOf(env, arguments)));
}

Result<Object*> allocateUnconstructed(Thread& thread, Class& type) {
  if (type.isArray() || type.isPrimitive() || type.is(acc::Interface | acc::Abstract)) {
    return thread.raiseMessage(Error::InstantiationException, type.externalName());
  }
  if (&type == library::Class_class) return thread.raiseMessage(Error::IllegalAccessException, type.externalName());
  if (!type.isInitialized()) TRY(initializeClass(thread, type));
  return allocateInstance(thread, type);
}

}  // namespace thresher
