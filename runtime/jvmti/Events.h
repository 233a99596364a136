// Sending events to agents.
#pragma once

#include "runtime/jvmti/Functions.h"
#include "vm/objects/Observer.h"

namespace thresher::jvmti {

// From the first environment on, the VM's notices become events.
void startObserving();
// Has the service thread send the ObjectFree events that are due. It takes no lock.
void wakeServiceThread();

// A callback has local references of its own, and neither sees the pending exception nor leaves one.
class CallbackScope {
 public:
  explicit CallbackScope(Thread& thread)
      : thread_(thread),
        exception_(thread.takeException()),
        count_(thread.localCount),
        floor_(std::exchange(thread.localFloor, thread.localCount)) {}
  CallbackScope(const CallbackScope&) = delete;
  CallbackScope& operator=(const CallbackScope&) = delete;
  ~CallbackScope() {
    thread_.exception = exception_;
    thread_.localCount = count_;
    thread_.localFloor = floor_;
  }

 private:
  Thread& thread_;
  Object* exception_;
  uint32_t count_;
  uint32_t floor_;
};

// A value of any type, for an event.
struct TypedValue {
  BasicType type;
  Slot bits;
};

jvalue toNative(Thread& thread, TypedValue value);
inline jobject toNative(Thread& thread, Object* object) { return local(envOf(thread), object); }
inline jobject toNative(Thread& thread, Class* type) { return local(envOf(thread), type); }
inline jmethodID toNative(Thread& /*thread*/, Method* method) { return idOf(method); }
inline jfieldID toNative(Thread& /*thread*/, Field* field) { return idOf(field); }
inline jboolean toNative(Thread& /*thread*/, bool truth) { return truth ? JNI_TRUE : JNI_FALSE; }
auto toNative(Thread& /*thread*/, auto other) { return other; }

// The callback gets the environment, the JNIEnv, and then the arguments. A location must be a jlocation.
template <class... Arguments>
void sendTo(Environment& env, Thread& thread, int event, Arguments... arguments) {
  void* callback = callbackFor(env, &thread, event);
  if (callback == nullptr) return;
  const CallbackScope scope(thread);
  const std::tuple natives{static_cast<jvmtiEnv*>(&env), phase == JVMTI_PHASE_PRIMORDIAL ? nullptr : envOf(thread),
                           toNative(thread, arguments)...};
  using Callback = void (*)(jvmtiEnv*, JNIEnv*, decltype(toNative(thread, arguments))...);
  thread.callNative([&] { std::apply(reinterpret_cast<Callback>(callback), natives); });
}

// To each environment that wants it. The thread's own object is the first argument.
template <class... Arguments>
void send(Thread& thread, int event, Arguments... arguments) {
  if ((eventsEverEnabled.load(std::memory_order_relaxed) & setOf(event)) == 0 || thread.object == nullptr) return;
  forEachEnvironment([&](Environment& env) { sendTo(env, thread, event, thread.object, arguments...); });
}

// The last events.
void sendDeath(Thread& thread);
// ClassFileLoadHook.
void sendClassFile(Thread& thread, ClassSource& source);

}  // namespace thresher::jvmti
