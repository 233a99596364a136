// Lets a function of the table read like its specification:
//
//   jvmtiError isInterface(Call& call, Class& type, jboolean& out);
//   bind<isInterface>(table.IsInterface);
//
// A function that takes a Call runs in the VM, on an attached thread, in the start or the live phase. One that takes
// only the Environment runs as it is called, at any time. Each argument is checked and converted by the type that the
// function takes it as: a C++ reference or a string_view stands for a pointer that must not be null.
#pragma once

#include <cstdlib>
#include <cstring>
#include <string_view>
#include <tuple>

#include "runtime/bridge/Bridge.h"
#include "runtime/jni/Functions.h"
#include "runtime/jvmti/Environment.h"
#include "vm/support/Fatal.h"

namespace thresher::jvmti {

const jvmtiInterface_1& functionTable();
void addEnvironmentFunctions(jvmtiInterface_1& table);
void addEventFunctions(jvmtiInterface_1& table);
void addRawMonitorFunctions(jvmtiInterface_1& table);
void addThreadFunctions(jvmtiInterface_1& table);
void addSuspensionFunctions(jvmtiInterface_1& table);
void addMonitorFunctions(jvmtiInterface_1& table);
void addFrameFunctions(jvmtiInterface_1& table);
void addLocalFunctions(jvmtiInterface_1& table);
void addWatchFunctions(jvmtiInterface_1& table);
void addClassFunctions(jvmtiInterface_1& table);
void addMemberFunctions(jvmtiInterface_1& table);
void addInstrumentationFunctions(jvmtiInterface_1& table);
void addModuleFunctions(jvmtiInterface_1& table);
void addHeapFunctions(jvmtiInterface_1& table);
void addOldHeapFunctions(jvmtiInterface_1& table);

// Tells vm/natives those of all environments.
void publishNativePrefixes();

// A jmethodID may outlive its class, so the methods that can be unloaded are listed.
void listMethodsOf(const Class& type);
bool isLoadedMethod(const Method* method);

struct Call {
  template <class Jni = jobject>
  Jni local(auto* thing) const {
    return thresher::local<Jni>(envOf(thread), thing);
  }
  // For a failure in Java.
  [[nodiscard]] jvmtiError errorOfException() const {
    return &thread.takeException()->type() == library::OutOfMemoryError_class ? JVMTI_ERROR_OUT_OF_MEMORY
                                                                              : JVMTI_ERROR_INTERNAL;
  }

  Environment& env;
  Thread& thread;
};

// A jthread, of which null is the caller's own.
struct JavaThread {
  Object& object;
};

// Runs `action` unless the thread has ended. Another thread is paused meanwhile: see withThreadsPaused.
jvmtiError withPaused(Call& call, JavaThread target, FunctionRef<jvmtiError(Thread&)> action);
// The same, with the thread left running.
jvmtiError withAlive(Call& call, JavaThread target, FunctionRef<jvmtiError(Thread&)> action);
// The threads that agents are shown, and the state of one, which need not be alive.
RootVector<Object*> listedThreads();
jint stateOf(Object& thread);

#define NEEDS(capability) \
  if (call.env.can.capability == 0) return JVMTI_ERROR_MUST_POSSESS_CAPABILITY

// The value of a Result, or an early return with the error for its exception.
#define OR_FAIL(...)                                 \
  ({                                                 \
    auto tried = (__VA_ARGS__);                      \
    if (!tried.ok()) return call.errorOfException(); \
    std::move(tried).value();                        \
  })

jvmtiError give(auto& out, auto value) {
  out = std::move(value);
  return JVMTI_ERROR_NONE;
}

// For the agent to deallocate.
template <class T>
T* newResult(size_t count) {
  void* memory = std::calloc(std::max<size_t>(count, 1), sizeof(T));
  if (memory == nullptr) fatal("no native memory for an agent's {} results", count);
  return static_cast<T*>(memory);
}

inline char* newText(std::string_view text) {
  char* copy = newResult<char>(text.size() + 1);
  text.copy(copy, text.size());
  return copy;
}

// `out` may be null, and so may `text`.
inline void giveText(char** out, const Symbol* text) {
  if (out != nullptr) *out = text == nullptr ? nullptr : newText(text->text());
}

template <class T>
jvmtiError giveArray(jint& count, T*& out, auto&& items, auto convert) {
  count = static_cast<jint>(std::size(items));
  out = newResult<T>(count);
  std::transform(std::begin(items), std::end(items), out, convert);
  return JVMTI_ERROR_NONE;
}

template <class Jni>
jvmtiError giveReferences(const Call& call, jint& count, Jni*& out, const auto& things) {
  return giveArray(count, out, things, [&](auto* thing) { return call.local<Jni>(thing); });
}

inline jvmtiError giveBytes(jint& count, unsigned char*& out, Bytes bytes) {
  return giveArray(count, out, bytes, std::identity());
}

inline jmethodID idOf(Method* method) { return reinterpret_cast<jmethodID>(method); }
inline jfieldID idOf(Field* field) { return reinterpret_cast<jfieldID>(field); }

// Null unless the handle is to an instance of the class.
inline Object* instanceAt(Thread& thread, jobject handle, const Class& type) {
  Object* object = decodeHandle(thread, handle);
  return object != nullptr && object->type().isSubtypeOf(type) ? object : nullptr;
}

namespace arguments {

// The argument as a pointer to a To, or null with the error.
template <class To, class From>
std::pair<To*, jvmtiError> pointerTo([[maybe_unused]] Thread* thread, From given) {
  if constexpr (std::is_same_v<To, Class>) {
    Object* mirror = instanceAt(*thread, given, *library::Class_class);
    return {mirror == nullptr ? nullptr : &Class::ofMirror(*mirror), JVMTI_ERROR_INVALID_CLASS};
  } else if constexpr (std::is_same_v<To, Object>) {
    return {decodeHandle(*thread, given), JVMTI_ERROR_INVALID_OBJECT};
  } else if constexpr (std::is_same_v<To, Method>) {
    auto* method = reinterpret_cast<Method*>(given);
    return {isLoadedMethod(method) ? method : nullptr, JVMTI_ERROR_INVALID_METHODID};
  } else if constexpr (std::is_same_v<To, Field>) {
    return {reinterpret_cast<Field*>(given), JVMTI_ERROR_INVALID_FIELDID};
  } else if constexpr (std::is_same_v<From, jrawMonitorID>) {
    return {reinterpret_cast<To*>(given), JVMTI_ERROR_INVALID_MONITOR};
  } else {
    return {given, JVMTI_ERROR_NULL_POINTER};
  }
}

// Something that `unwrap` makes a To of, unless it sets `error`.
template <class To, class From>
auto check(Thread* thread, From given, jvmtiError& error) {
  const auto require = [&](auto* found, jvmtiError otherwise) {
    if (found == nullptr && error == JVMTI_ERROR_NONE) error = otherwise;
    return found;
  };
  if constexpr (std::is_reference_v<To>) {
    return std::apply(require, pointerTo<std::remove_reference_t<To>>(thread, given));
  } else if constexpr (std::is_same_v<To, JavaThread>) {
    return require(given == nullptr ? thread->object : instanceAt(*thread, given, *library::Thread_class),
                   JVMTI_ERROR_INVALID_THREAD);
  } else if constexpr (std::is_same_v<To, std::string_view>) {
    return require(given, JVMTI_ERROR_NULL_POINTER);
  } else if constexpr (std::is_same_v<To, Object*>) {
    return decodeHandle(*thread, given);
  } else {
    return given;
  }
}

template <class To>
To unwrap(auto checked) {
  if constexpr (std::is_reference_v<To>) {
    return *checked;
  } else if constexpr (std::is_same_v<To, JavaThread>) {
    return {*checked};
  } else {
    return checked;
  }
}

template <class First, class... To, class... From>
jvmtiError convertAndCall(jvmtiError (*function)(First&, To...), First& first, [[maybe_unused]] Thread* thread,
                          From... given) {
  jvmtiError error = JVMTI_ERROR_NONE;
  const std::tuple checked{check<To>(thread, given, error)...};
  if (error != JVMTI_ERROR_NONE) return error;
  return std::apply([&](auto... each) { return function(first, unwrap<To>(each)...); }, checked);
}

template <class... To, class... From>
jvmtiError enter(jvmtiError (*function)(Environment&, To...), Environment& env, From... given) {
  return convertAndCall(function, env, nullptr, given...);
}

template <class... To, class... From>
jvmtiError enter(jvmtiError (*function)(Call&, To...), Environment& env, From... given) {
  if (phase != JVMTI_PHASE_LIVE && phase != JVMTI_PHASE_START) return JVMTI_ERROR_WRONG_PHASE;
  Thread* thread = Thread::current();
  if (thread == nullptr) return JVMTI_ERROR_UNATTACHED_THREAD;
  return thread->mutator.callFromNative([&] {
    thread->poll();
    const jni::SetAside pending(*thread);
    Call call{env, *thread};
    return convertAndCall(function, call, thread, given...);
  });
}

}  // namespace arguments

template <auto function, class... From>
jvmtiError entry(jvmtiEnv* env, From... given) {
  return isEnvironment(env) ? arguments::enter(function, *static_cast<Environment*>(env), given...)
                            : JVMTI_ERROR_INVALID_ENVIRONMENT;
}

template <auto function, class... From>
void bind(jvmtiError (*&place)(jvmtiEnv*, From...)) {
  place = entry<function, From...>;
}

// For a function that jvmti.h may lack, by its number in the specification.
template <auto function, class... From>
void bindAt(jvmtiInterface_1& table, size_t number) {
  reinterpret_cast<void**>(&table)[number - 1] = reinterpret_cast<void*>(entry<function, From...>);
}

}  // namespace thresher::jvmti
