// Calling methods and constructors: ninety-three functions that differ in dispatch, result, and where the arguments
// are.
#include <alloca.h>

#include "runtime/jni/Functions.h"
#include "runtime/reflection/Reflection.h"
#include "vm/linking/Dispatch.h"
#include "vm/threads/Call.h"

namespace thresher::jni {
namespace {

enum class Invoke : uint8_t { Virtual, Nonvirtual, Static, New };

class ArrayArguments {
 public:
  explicit ArrayArguments(const jvalue* values) : next_(values) {}

  Slot take(Thread& thread, BasicType type) {
    const jvalue& value = *next_++;
    switch (type) {
      case BasicType::Boolean: return toSlot(value.z != 0);
      case BasicType::Byte: return toSlot(value.b);
      case BasicType::Char: return toSlot(value.c);
      case BasicType::Short: return toSlot(value.s);
      case BasicType::Int: return toSlot(value.i);
      case BasicType::Long: return toSlot(value.j);
      case BasicType::Float: return toSlot(value.f);
      case BasicType::Double: return toSlot(value.d);
      default: return toSlot(decodeHandle(thread, value.l));
    }
  }

 private:
  const jvalue* next_;
};

// C has promoted these to int and double.
class ListArguments {
 public:
  explicit ListArguments(va_list list) { va_copy(list_, list); }
  ListArguments(const ListArguments&) = delete;
  ListArguments& operator=(const ListArguments&) = delete;
  ~ListArguments() { va_end(list_); }

  Slot take(Thread& thread, BasicType type) {
    switch (type) {
      case BasicType::Boolean: return toSlot(static_cast<jboolean>(va_arg(list_, jint)) != 0);
      case BasicType::Byte: return toSlot(static_cast<jbyte>(va_arg(list_, jint)));
      case BasicType::Char: return toSlot(static_cast<jchar>(va_arg(list_, jint)));
      case BasicType::Short: return toSlot(static_cast<jshort>(va_arg(list_, jint)));
      case BasicType::Int: return toSlot(va_arg(list_, jint));
      case BasicType::Long: return toSlot(va_arg(list_, jlong));
      case BasicType::Float: return toSlot(static_cast<float>(va_arg(list_, double)));
      case BasicType::Double: return toSlot(va_arg(list_, double));
      default: return toSlot(decodeHandle(thread, va_arg(list_, jobject)));
    }
  }

 private:
  va_list list_;
};

// `subject` is the receiver, or for Invoke::New the class.
template <class Arguments>
Result<Slot> invoke(Thread& thread, Invoke how, Object* subject, Method* method, Arguments& arguments) {
  // No larger than needed: the collector would take what earlier calls left in the rest for references.
  auto* slots = static_cast<Slot*>(alloca(method->signature->parameters.size() * sizeof(Slot)));
  size_t count = 0;
  if (how == Invoke::New) subject = TRY(allocateUnconstructed(thread, Class::ofMirror(*subject)));
  if (!method->is(acc::Static)) {
    if (subject == nullptr) return thread.raise(Error::NullPointer);
    slots[count++] = toSlot(subject);
    if (how == Invoke::Virtual) method = TRY(selectMethod(thread, subject->type(), *method));
  }
  for (const auto& parameters = method->signature->parameters; count < parameters.size(); count++) {
    slots[count] = arguments.take(thread, parameters[count]);
  }
  const Slot result = TRY(callMethod(thread, *method, {slots, count}));
  return how == Invoke::New ? toSlot(subject) : result;
}

template <class R, class Arguments>
R callWith(JNIEnv* env, Invoke how, jobject subject, jmethodID method, Arguments& arguments) {
  return threadOf(env).mutator.callFromNative([=, &arguments] {
    return toJni<R>(env, enter(env, invoke<Arguments>, how, objectOf(env, subject), &methodOf(method), arguments));
  });
}

// The three forms of one function. Only the non-virtual ones take the `Unused` class.
template <class R, Invoke how, class Subject, class... Unused>
struct Forms {
  static R withArray(JNIEnv* env, Subject subject, Unused... /*type*/, jmethodID method, const jvalue* values) {
    ArrayArguments arguments(values);
    return callWith<R>(env, how, subject, method, arguments);
  }
  static R withList(JNIEnv* env, Subject subject, Unused... /*type*/, jmethodID method, va_list list) {
    ListArguments arguments(list);
    return callWith<R>(env, how, subject, method, arguments);
  }
  static R variadic(JNIEnv* env, Subject subject, Unused... /*type*/, jmethodID method, ...) {
    va_list list;
    va_start(list, method);
    ListArguments arguments(list);
    va_end(list);
    return callWith<R>(env, how, subject, method, arguments);
  }
};

}  // namespace

void addCallFunctions(JNINativeInterface_& table) {
#define FORMS(function, ...)                        \
  table.function = Forms<__VA_ARGS__>::variadic;    \
  table.function##V = Forms<__VA_ARGS__>::withList; \
  table.function##A = Forms<__VA_ARGS__>::withArray;
#define CALLS(Name, R)                                                        \
  FORMS(Call##Name##Method, R, Invoke::Virtual, jobject)                      \
  FORMS(CallNonvirtual##Name##Method, R, Invoke::Nonvirtual, jobject, jclass) \
  FORMS(CallStatic##Name##Method, R, Invoke::Static, jclass)
  JNI_PRIMITIVES(CALLS)
  CALLS(Object, jobject)
  CALLS(Void, void)
  FORMS(NewObject, jobject, Invoke::New, jclass)
#undef CALLS
#undef FORMS
  table.AllocObject =
      inVm<[](JNIEnv* env, jclass type) { return local(env, enter(env, allocateUnconstructed, classOf(env, type))); }>;
}

}  // namespace thresher::jni
