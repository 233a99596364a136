// What every native method needs: here the conversions between JNI's types and the VM's, in Builtin.h the binding of
// C++ functions, and in Deferred.h the library's members.
//
// Native code calls the JNI functions and the JVM_* entries in the safe state (vm/safepoints/Safepoints.h). One may
// stay safe if it only reads or writes primitives of an object whose handle it is given, since a handle pins it. Any
// other enters the VM first.
#pragma once

#include <jni.h>

#include "vm/natives/Handles.h"
#include "vm/objects/Class.h"
#include "vm/threads/Thread.h"

// Starts the definition of a function that libjvm.so exports.
#define JVM_EXPORT extern "C" __attribute__((visibility("default")))

namespace thresher {

// A JNIEnv is the OS thread's, so native code may keep it while virtual threads come and go.
inline Thread& threadOf(JNIEnv* env) {
  return *reinterpret_cast<Thread*>(env)->mounted.load(std::memory_order_relaxed);
}
inline JNIEnv* envOf(Thread& thread) { return reinterpret_cast<JNIEnv*>(thread.platform); }

// The first line of a JVM_* entry. The JDK calls those on the thread's own stack, so the collector can scan right
// through its frames, and no StackSegment is needed.
class VmEntry {
 public:
  explicit VmEntry(JNIEnv* env) : VmEntry(threadOf(env)) {}
  explicit VmEntry(Thread& thread) : mutator_(thread.mutator), top_(mutator_.safeTop.load(std::memory_order_relaxed)) {
    if (top_ != 0) mutator_.startRunning(top_);
  }
  VmEntry(const VmEntry&) = delete;
  VmEntry& operator=(const VmEntry&) = delete;
  ~VmEntry() { mutator_.becomeSafe(top_); }

 private:
  Mutator& mutator_;
  uintptr_t top_;
};

inline Object* objectOf(JNIEnv* env, jobject handle) { return decodeHandle(threadOf(env), handle); }
inline Array* arrayOf(JNIEnv* env, jobject handle) { return static_cast<Array*>(objectOf(env, handle)); }
inline Class& classOf(JNIEnv* env, jobject handle) { return Class::ofMirror(*objectOf(env, handle)); }

// A new local reference; null for null, and for a failure, whose exception stays pending.
template <class Jni = jobject>
Jni local(JNIEnv* env, Object* object) {
  return static_cast<Jni>(newLocalHandle(threadOf(env), object));
}
template <class Jni = jobject>
Jni local(JNIEnv* env, Class* type) {
  return type == nullptr ? nullptr : local<Jni>(env, type->mirror);
}
template <class Jni = jobject, class T>
Jni local(JNIEnv* env, Result<T> result) {
  return local<Jni>(env, std::move(result).value());
}

}  // namespace thresher
