// The JVM_* entries about threads and monitors.
#include <sched.h>

#include <algorithm>
#include <mutex>

#include "runtime/bridge/Arrays.h"
#include "runtime/bridge/Bridge.h"
#include "vm/heap/Roots.h"
#include "vm/objects/Library.h"
#include "vm/threads/Carrier.h"
#include "vm/threads/Monitors.h"
#include "vm/threads/Threads.h"
#include "vm/threads/Waiting.h"

namespace thresher {
namespace {

Result<Array*> allThreads(Thread& thread) {
  RootVector<Object*> objects;
  withThreads([&](std::span<Thread* const> threads) {
    for (const Thread* each : threads) {
      if (!isListed(each->carrier->kind)) continue;
      // One that is attaching has no name until its constructor has run.
      Object* object = each->object;
      if (object != nullptr && platformContextOf(*object) != nullptr && library::Thread_name.get(*object) != nullptr) {
        objects.push_back(object);
      }
    }
  });
  return objectArray(thread, *library::Thread_class, objects);
}

}  // namespace

JVM_EXPORT void JVM_StartThread(JNIEnv* env, jobject self) {
  const VmEntry inVm(env);
  leavePending(startThread(threadOf(env), *objectOf(env, self)));
}

JVM_EXPORT void JVM_StopThread(JNIEnv* env, jobject self, jobject throwable) {
  const VmEntry inVm(env);
  if (throwable == nullptr) return leavePending(threadOf(env).raise(Error::NullPointer));
  leavePending(stopThread(threadOf(env), *objectOf(env, self), *objectOf(env, throwable)));
}

JVM_EXPORT jboolean JVM_IsThreadAlive(JNIEnv* env, jobject self) {
  const VmEntry inVm(env);
  return platformContextOf(*objectOf(env, self)) != nullptr;
}

JVM_EXPORT void JVM_SuspendThread(JNIEnv* env, jobject self) {
  const VmEntry inVm(env);
  setSuspended(threadOf(env), *objectOf(env, self), true);
}

JVM_EXPORT void JVM_ResumeThread(JNIEnv* env, jobject self) {
  const VmEntry inVm(env);
  setSuspended(threadOf(env), *objectOf(env, self), false);
}

// As in HotSpot on Linux, the scheduler is not told.
JVM_EXPORT void JVM_SetThreadPriority(JNIEnv* env, jobject self, jint priority) {
  const VmEntry inVm(env);
  library::Thread_priority.set(*objectOf(env, self), priority);
}

JVM_EXPORT void JVM_Yield(JNIEnv* /*env*/, jclass /*type*/) { sched_yield(); }

JVM_EXPORT void JVM_Sleep(JNIEnv* env, jclass /*type*/, jlong millis) {
  const VmEntry inVm(env);
  leavePending(sleepFor(threadOf(env), millis));
}

JVM_EXPORT jobject JVM_CurrentThread(JNIEnv* env, jclass /*type*/) {
  const VmEntry inVm(env);
  return local(env, threadOf(env).currentObject);
}

// The address of the next Thread.threadId. The library gives the first thread one of the numbers below it.
JVM_EXPORT jlong JVM_GetNextThreadIdOffset() {
  alignas(sizeof(int64_t)) static int64_t next = 4;
  return toSlot(&next);
}

JVM_EXPORT void JVM_Interrupt(JNIEnv* env, jobject self) {
  const VmEntry inVm(env);
  wakeInterrupted(*objectOf(env, self));
}

JVM_EXPORT jboolean JVM_HoldsLock(JNIEnv* env, jclass /*type*/, jobject object) {
  const VmEntry inVm(env);
  if (object != nullptr) return holdsLock(threadOf(env), *objectOf(env, object));
  leavePending(threadOf(env).raise(Error::NullPointer));
  return JNI_FALSE;
}

JVM_EXPORT jobjectArray JVM_GetAllThreads(JNIEnv* env, jclass /*type*/) {
  const VmEntry inVm(env);
  return local<jobjectArray>(env, allThreads(threadOf(env)));
}

JVM_EXPORT void JVM_SetNativeThreadName(JNIEnv* env, jobject self, jstring name) {
  const VmEntry inVm(env);
  if (objectOf(env, self) == threadOf(env).object) setNativeThreadName(*objectOf(env, name));
}

JVM_EXPORT void JVM_MonitorWait(JNIEnv* env, jobject self, jlong millis) {
  const VmEntry inVm(env);
  leavePending(waitOn(threadOf(env), *objectOf(env, self), millis));
}

JVM_EXPORT void JVM_MonitorNotify(JNIEnv* env, jobject self) {
  const VmEntry inVm(env);
  leavePending(notify(threadOf(env), *objectOf(env, self), false));
}

JVM_EXPORT void JVM_MonitorNotifyAll(JNIEnv* env, jobject self) {
  const VmEntry inVm(env);
  leavePending(notify(threadOf(env), *objectOf(env, self), true));
}

JVM_EXPORT void* JVM_RawMonitorCreate() { return new (std::nothrow) std::recursive_mutex; }

JVM_EXPORT void JVM_RawMonitorDestroy(void* monitor) { delete static_cast<std::recursive_mutex*>(monitor); }

JVM_EXPORT jint JVM_RawMonitorEnter(void* monitor) {
  static_cast<std::recursive_mutex*>(monitor)->lock();
  return JNI_OK;
}

JVM_EXPORT void JVM_RawMonitorExit(void* monitor) { static_cast<std::recursive_mutex*>(monitor)->unlock(); }

}  // namespace thresher
