// The JNI function table. Each file of this folder fills in one part. A jmethodID is a Method*, a jfieldID a Field*.
// As the specification allows, nothing but -Xcheck:jni checks that a reference or an ID is valid.
#pragma once

#include <jni.h>

#include "runtime/bridge/Bridge.h"

namespace thresher {

// Checks and agents replace its entries in place.
JNINativeInterface_& jniFunctions();
// With the entries of releases that are newer than jni.h.
size_t jniTableBytes();
// By any release, for the time before the JDK is known.
bool isKnownJniVersion(jint version);
// By the release at hand.
bool isSupportedJniVersion(jint version);

// NewDirectByteBuffer.
Result<Object*> newDirectBuffer(Thread& thread, void* address, int64_t capacity);

namespace jni {

void addClassFunctions(JNINativeInterface_& table);
void addReferenceFunctions(JNINativeInterface_& table);
void addCallFunctions(JNINativeInterface_& table);
void addFieldFunctions(JNINativeInterface_& table);
void addArrayFunctions(JNINativeInterface_& table);
void addStringFunctions(JNINativeInterface_& table);
// -Xcheck:jni: wraps the entries in checks of their arguments.
void addChecks(JNINativeInterface_& table);

// X(the name in JNI's functions, the C type)
#define JNI_PRIMITIVES(X) \
  X(Boolean, jboolean)    \
  X(Byte, jbyte)          \
  X(Char, jchar)          \
  X(Short, jshort)        \
  X(Int, jint)            \
  X(Long, jlong)          \
  X(Float, jfloat)        \
  X(Double, jdouble)

template <auto function, class Pointer = decltype(+function)>
struct InVm;

template <auto function, class R, class... Parameters>
struct InVm<function, R (*)(JNIEnv*, Parameters...)> {
  static R call(JNIEnv* env, Parameters... arguments) {
    return threadOf(env).mutator.callFromNative([=] { return function(env, arguments...); });
  }
};

// The JNI function that enters the VM and calls this function or lambda.
template <auto function>
constexpr auto inVm = InVm<function>::call;

// For a function that stays safe unless it fails.
template <class Raise>
void raiseFromNative(JNIEnv* env, const Raise& raise) {
  Thread& thread = threadOf(env);
  thread.mutator.callFromNative([&] { leavePending(raise(thread)); });
}

inline Thrown raiseOutOfNativeMemory(Thread& thread) { return raiseOutOfMemory(thread, "C heap space"); }

inline Method& methodOf(jmethodID id) { return *reinterpret_cast<Method*>(id); }
inline Field& fieldOf(jfieldID id) { return *reinterpret_cast<Field*>(id); }

template <class T>
T toJni([[maybe_unused]] JNIEnv* env, [[maybe_unused]] Slot slot) {
  if constexpr (std::is_same_v<T, jobject>)
    return local(env, fromSlot<Object*>(slot));
  else if constexpr (!std::is_void_v<T>)
    return fromSlot<T>(slot);
}

// Native code often goes on with an exception pending, though it may not. Java must not start with one: this holds
// it meanwhile, and puts it back unless there is a newer.
class SetAside {
 public:
  explicit SetAside(Thread& thread) : thread_(thread), exception_(thread.takeException()) {}
  SetAside(const SetAside&) = delete;
  SetAside& operator=(const SetAside&) = delete;
  ~SetAside() {
    if (exception_ != nullptr && thread_.exception == nullptr) thread_.exception = exception_;
  }

 private:
  Thread& thread_;
  Object* exception_;
};

// Calls `function(thread, arguments...)`, which may run Java, and gives its value or zero.
template <class Function, class... Arguments>
auto enter(JNIEnv* env, Function function, Arguments&&... arguments) {
  const SetAside pending(threadOf(env));
  return leavePending(function(threadOf(env), std::forward<Arguments>(arguments)...));
}

// The same for a function that gives nothing.
template <class Function, class... Arguments>
jint enterForStatus(JNIEnv* env, Function function, Arguments&&... arguments) {
  const SetAside pending(threadOf(env));
  return function(threadOf(env), std::forward<Arguments>(arguments)...).ok() ? JNI_OK : JNI_ERR;
}

}  // namespace jni
}  // namespace thresher
