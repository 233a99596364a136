// Enabling events, and those that come from the VM's notices.
#include "runtime/jvmti/Events.h"

#include "runtime/jvmti/Debugging.h"
#include "runtime/jvmti/Jvmti.h"
#include "vm/heap/Heap.h"
#include "vm/library/DaemonThreads.h"
#include "vm/linking/Initialization.h"
#include "vm/loading/Loading.h"
#include "vm/safepoints/Event.h"
#include "vm/support/Settings.h"
#include "vm/threads/Threads.h"

namespace thresher::jvmti {
namespace {

std::atomic<jint> samplingInterval{512 << 10};
Event freedObjects;
Mutex sendingFreed;

// For the callbacks that take nothing but the environment.
void sendBare(int event) {
  forEachEnvironment([&](Environment& env) {
    if (void* callback = callbackFor(env, nullptr, event)) reinterpret_cast<void (*)(jvmtiEnv*)>(callback)(&env);
  });
}

void sendFreedTags(Thread& thread) {
  const std::scoped_lock guard(sendingFreed);
  forEachEnvironment([&](Environment& env) {
    for (const jlong tag : env.tags.takeFreed()) {
      const CallbackScope scope(thread);
      if (void* callback = callbackFor(env, nullptr, JVMTI_EVENT_OBJECT_FREE))
        thread.callNative([&] { reinterpret_cast<jvmtiEventObjectFree>(callback)(&env, tag); });
    }
  });
}

void serveAgents(Thread& thread) {
  while (true) {
    blockThread(thread, [] { freedObjects.take(); });
    sendFreedTags(thread);
  }
}

void startServiceIfNeeded(Thread& thread) {
  static std::atomic_flag isStarted;
  if ((eventsEverEnabled & setOf(JVMTI_EVENT_OBJECT_FREE)) == 0 || phase != JVMTI_PHASE_LIVE ||
      isStarted.test_and_set())
    return;
  if (startDaemonThread(thread, "Service Thread", serveAgents, true).ok()) return;
  thread.takeException();
  isStarted.clear();
}

void sendThreadEvent(Thread& thread, int ofPlatform, int ofVirtual) {
  if (thread.object == nullptr || thread.carrier->body == serveAgents || phase == JVMTI_PHASE_PRIMORDIAL) return;
  send(thread, isVirtualThread(*thread.object) ? ofVirtual : ofPlatform);
}

class AgentObserver final : public Observer {
 public:
  void classRead(Thread& thread, ClassSource& source) override { sendClassFile(thread, source); }
  void classLoaded(Thread& thread, Class& type) override {
    listMethodsOf(type);
    if (hasStarted()) send(thread, JVMTI_EVENT_CLASS_LOAD, &type);
  }
  void classLinked(Thread& thread, Class& type) override {
    watchNewClass(type);
    if (hasStarted()) send(thread, JVMTI_EVENT_CLASS_PREPARE, &type);
  }
  void nativeBound(Thread& thread, Method& method, void*& function) override {
    forEachEnvironment([&](Environment& env) {
      sendTo(env, thread, JVMTI_EVENT_NATIVE_METHOD_BIND, hasStarted() ? thread.object : nullptr, &method, function,
             &function);
    });
  }

  void threadStarted(Thread& thread) override {
    updateOwnWatch(thread);
    sendThreadEvent(thread, JVMTI_EVENT_THREAD_START, virtualThreadStart);
  }
  void threadEnding(Thread& thread) override { sendThreadEvent(thread, JVMTI_EVENT_THREAD_END, virtualThreadEnd); }

  void monitorContended(Thread& thread, Object& object) override {
    if (isLive()) send(thread, JVMTI_EVENT_MONITOR_CONTENDED_ENTER, &object);
  }
  void monitorEntered(Thread& thread, Object& object, int64_t /*start*/) override {
    if (isLive()) send(thread, JVMTI_EVENT_MONITOR_CONTENDED_ENTERED, &object);
  }
  void waitStarting(Thread& thread, Object& object, int64_t millis) override {
    if (isLive()) send(thread, JVMTI_EVENT_MONITOR_WAIT, &object, jlong{millis});
  }
  void waitEnded(Thread& thread, Object& object, int64_t /*start*/, int64_t /*millis*/, bool timedOut) override {
    if (isLive()) send(thread, JVMTI_EVENT_MONITOR_WAITED, &object, timedOut);
  }

  void allocated(Thread& thread, Object& object) override {
    thread_local bool isSending = false;
    if (isSending || !isLive() || !isWanted(thread, JVMTI_EVENT_SAMPLED_OBJECT_ALLOC) || !isSampleDue(thread)) return;
    isSending = true;
    send(thread, JVMTI_EVENT_SAMPLED_OBJECT_ALLOC, &object, &object.type(), static_cast<jlong>(sizeOf(object)));
    isSending = false;
  }

  void exhausted(Thread& thread, bool isHeap, const char* message) override {
    thread_local bool isSending = false;
    if (!isLive() || std::exchange(isSending, true)) return;
    const jint flags = JVMTI_RESOURCE_EXHAUSTED_OOM_ERROR |
                       (isHeap ? JVMTI_RESOURCE_EXHAUSTED_JAVA_HEAP : JVMTI_RESOURCE_EXHAUSTED_THREADS);
    forEachEnvironment([&](Environment& env) {
      sendTo(env, thread, JVMTI_EVENT_RESOURCE_EXHAUSTED, flags, static_cast<const void*>(nullptr), message);
    });
    isSending = false;
  }

  void pauseStarted() override {
    if (isLive()) sendBare(JVMTI_EVENT_GARBAGE_COLLECTION_START);
  }
  void pauseEnding() override {
    if (isLive()) sendBare(JVMTI_EVENT_GARBAGE_COLLECTION_FINISH);
  }

 private:
  static bool isLive() { return phase == JVMTI_PHASE_LIVE; }
  static bool hasStarted() { return phase != JVMTI_PHASE_PRIMORDIAL; }

  static bool isSampleDue(Thread& thread) {
    const std::scoped_lock guard(stateLock);
    uint64_t& last = ThreadState::of(*thread.platform).bytesAtSample;
    if (std::cmp_less(thread.platform->freeLists.takenBytes - last, samplingInterval.load())) return false;
    last = thread.platform->freeLists.takenBytes;
    return true;
  }
};

bool mayEnable(const Environment& env, int event) {
  const jvmtiCapabilities& can = env.can;
  switch (event) {
    case JVMTI_EVENT_EXCEPTION:
    case JVMTI_EVENT_EXCEPTION_CATCH: return can.can_generate_exception_events != 0;
    case JVMTI_EVENT_SINGLE_STEP: return can.can_generate_single_step_events != 0;
    case JVMTI_EVENT_FRAME_POP: return can.can_generate_frame_pop_events != 0;
    case JVMTI_EVENT_BREAKPOINT: return can.can_generate_breakpoint_events != 0;
    case JVMTI_EVENT_FIELD_ACCESS: return can.can_generate_field_access_events != 0;
    case JVMTI_EVENT_FIELD_MODIFICATION: return can.can_generate_field_modification_events != 0;
    case JVMTI_EVENT_METHOD_ENTRY: return can.can_generate_method_entry_events != 0;
    case JVMTI_EVENT_METHOD_EXIT: return can.can_generate_method_exit_events != 0;
    case JVMTI_EVENT_NATIVE_METHOD_BIND: return can.can_generate_native_method_bind_events != 0;
    case JVMTI_EVENT_COMPILED_METHOD_LOAD:
    case JVMTI_EVENT_COMPILED_METHOD_UNLOAD:
    case JVMTI_EVENT_VM_OBJECT_ALLOC: return false;
    case JVMTI_EVENT_MONITOR_WAIT:
    case JVMTI_EVENT_MONITOR_WAITED:
    case JVMTI_EVENT_MONITOR_CONTENDED_ENTER:
    case JVMTI_EVENT_MONITOR_CONTENDED_ENTERED: return can.can_generate_monitor_events != 0;
    case JVMTI_EVENT_GARBAGE_COLLECTION_START:
    case JVMTI_EVENT_GARBAGE_COLLECTION_FINISH: return can.can_generate_garbage_collection_events != 0;
    case JVMTI_EVENT_OBJECT_FREE: return can.can_generate_object_free_events != 0;
    case JVMTI_EVENT_SAMPLED_OBJECT_ALLOC: return can.can_generate_sampled_object_alloc_events != 0;
    case virtualThreadStart:
    case virtualThreadEnd: return env.supportsVirtualThreads();
    default: return true;
  }
}

constexpr EventSet eventsOfNoThread = setOf(JVMTI_EVENT_VM_INIT) | setOf(JVMTI_EVENT_VM_START) |
                                      setOf(JVMTI_EVENT_VM_DEATH) | setOf(JVMTI_EVENT_THREAD_START) |
                                      setOf(virtualThreadStart) | setOf(JVMTI_EVENT_COMPILED_METHOD_LOAD) |
                                      setOf(JVMTI_EVENT_COMPILED_METHOD_UNLOAD) |
                                      setOf(JVMTI_EVENT_DYNAMIC_CODE_GENERATED) | setOf(JVMTI_EVENT_DATA_DUMP_REQUEST);

jvmtiError enableOnThread(Call& call, bool isOn, int event, JavaThread target) {
  if ((eventsOfNoThread & setOf(event)) != 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  const jvmtiError error = withAlive(call, target, [&](Thread& thread) {
    const std::scoped_lock guard(stateLock);
    EventSet& events = ThreadState::of(thread).byEnvironment[&call.env].events;
    return give(events, isOn ? events | setOf(event) : events & ~setOf(event));
  });
  if (error == JVMTI_ERROR_NONE) eventChanged(event, isOn, &target.object);
  return error;
}

jvmtiError afterEnabling(Call& call, bool isOn, int event) {
  startServiceIfNeeded(call.thread);
  eventChanged(event, isOn, nullptr);
  return JVMTI_ERROR_NONE;
}

jvmtiError enable(Environment& env, jvmtiEventMode mode, jvmtiEvent event, jthread target) {
  if (event < firstEvent || event > (settings.release >= 21 ? lastEvent : JVMTI_EVENT_SAMPLED_OBJECT_ALLOC))
    return JVMTI_ERROR_INVALID_EVENT_TYPE;
  const bool isOn = mode == JVMTI_ENABLE;
  if (isOn && !mayEnable(env, event)) return JVMTI_ERROR_MUST_POSSESS_CAPABILITY;
  if (isOn) eventsEverEnabled |= setOf(event);
  if (target != nullptr) return entry<enableOnThread>(&env, isOn, event, target);
  isOn ? env.events |= setOf(event) : env.events &= ~setOf(event);
  // Until the VM is live, announceInit sees to the rest.
  return phase == JVMTI_PHASE_LIVE && Thread::current() != nullptr ? entry<afterEnabling>(&env, isOn, event)
                                                                   : JVMTI_ERROR_NONE;
}

jvmtiError setCallbacks(Environment& env, const jvmtiEventCallbacks* given, jint bytes) {
  if (bytes < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  const size_t count = given == nullptr ? 0 : bytes / sizeof(void*);
  for (size_t i = 0; i < env.callbacks.size(); i++)
    env.callbacks[i] = i < count ? reinterpret_cast<void* const*>(given)[i] : nullptr;
  return JVMTI_ERROR_NONE;
}

// The VM generates no code but that of methods.
jvmtiError generateEvents(Call& /*call*/, jvmtiEvent event) {
  if (event == JVMTI_EVENT_COMPILED_METHOD_LOAD) return JVMTI_ERROR_MUST_POSSESS_CAPABILITY;
  return event == JVMTI_EVENT_DYNAMIC_CODE_GENERATED ? JVMTI_ERROR_NONE : JVMTI_ERROR_ILLEGAL_ARGUMENT;
}

jvmtiError setSamplingInterval(Environment& env, jint bytes) {
  if (env.can.can_generate_sampled_object_alloc_events == 0) return JVMTI_ERROR_MUST_POSSESS_CAPABILITY;
  return bytes < 0 ? JVMTI_ERROR_ILLEGAL_ARGUMENT : give(samplingInterval, bytes);
}

void sendStart(Thread& thread, bool isEarly) {
  const jvmtiPhase before = phase.exchange(JVMTI_PHASE_START);
  forEachEnvironment([&](Environment& env) {
    if ((env.can.can_generate_early_vmstart != 0) == isEarly) sendTo(env, thread, JVMTI_EVENT_VM_START);
  });
  if (isEarly) phase = before;
}

}  // namespace

jvalue toNative(Thread& thread, TypedValue value) {
  jvalue native{.j = 0};
  if (value.type == BasicType::Reference) {
    native.l = toNative(thread, fromSlot<Object*>(value.bits));
  } else if (value.type != BasicType::Void) {
    storeValue(&native, value.type, value.bits);
  }
  return native;
}

void startObserving() {
  static AgentObserver& observer = *new AgentObserver;
  setObserver(ObserverRole::Agents, observer);
}

void wakeServiceThread() { freedObjects.give(); }

void announceEarlyStart(Thread& thread) { sendStart(thread, true); }
void announceStart(Thread& thread) { sendStart(thread, false); }

void announceInit(Thread& thread) {
  // A debugger can stop at an exception only once its class is prepared, and takes the usual ones for granted.
  for (const char* name : {"Exception", "RuntimeException", "Error", "NullPointerException", "ArithmeticException"}) {
    Class* type = settings.isDebuggable ? loadBootClass(thread, fmt::format("java/lang/{}", name)).value() : nullptr;
    if (type != nullptr) leavePending(linkClass(thread, *type));
  }
  phase = JVMTI_PHASE_LIVE;
  startServiceIfNeeded(thread);
  forEachEnvironment([](const Environment& env) {
    for (int event = firstEvent; event <= lastEvent; event++) {
      if ((env.events & setOf(event)) != 0) eventChanged(event, true, nullptr);
    }
  });
  send(thread, JVMTI_EVENT_VM_INIT);
}

void sendDeath(Thread& thread) {
  sendThreadEvent(thread, JVMTI_EVENT_THREAD_END, virtualThreadEnd);
  sendFreedTags(thread);
  forEachEnvironment([&](Environment& env) { sendTo(env, thread, JVMTI_EVENT_VM_DEATH); });
  phase = JVMTI_PHASE_DEAD;
}

void requestDataDump(Thread& thread) {
  thread.callNative([] { sendBare(JVMTI_EVENT_DATA_DUMP_REQUEST); });
}

void addEventFunctions(jvmtiInterface_1& table) {
  struct Variadic {
    static jvmtiError setMode(jvmtiEnv* env, jvmtiEventMode mode, jvmtiEvent event, jthread target, ...) {
      return entry<enable>(env, mode, event, target);
    }
  };
  table.SetEventNotificationMode = Variadic::setMode;
  bind<setCallbacks>(table.SetEventCallbacks);
  bind<generateEvents>(table.GenerateEvents);
  bind<setSamplingInterval>(table.SetHeapSamplingInterval);
}

}  // namespace thresher::jvmti
