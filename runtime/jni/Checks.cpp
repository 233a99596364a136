// Wraps each JNI function for -Xcheck:jni. An argument is checked by its C type, unless its function has a rule.
#include <cstdarg>
#include <cstring>
#include <map>
#include <mutex>

#include "runtime/jni/Checker.h"
#include "runtime/jni/Functions.h"
#include "vm/support/Fatal.h"

namespace thresher::jni {
namespace {

JNINativeInterface_ unchecked;

template <class T>
constexpr BasicType elementOf = std::is_same_v<T, jobjectArray> ? BasicType::Reference : BasicType::Void;
#define ELEMENT(Name, T) \
  template <>            \
  constexpr BasicType elementOf<T##Array> = BasicType::Name;
JNI_PRIMITIVES(ELEMENT)
#undef ELEMENT

template <class T>
void checkByType([[maybe_unused]] Checker& check, [[maybe_unused]] T argument) {
  if constexpr (std::is_same_v<T, jclass>)
    check.type(argument);
  else if constexpr (std::is_same_v<T, jstring>)
    check.instanceOf(argument, *library::String_class, "JNI string operation received a non-string");
  else if constexpr (std::is_same_v<T, jthrowable>)
    check.instanceOf(argument, *library::Throwable_class, "JNI Throw received an object that is not a Throwable");
  else if constexpr (std::is_convertible_v<T, jarray>)
    check.array(argument, elementOf<T>);
  else if constexpr (std::is_convertible_v<T, jobject>)
    check.reference(argument);
}

constexpr auto byTypes = [](Checker& check, auto... arguments) { (checkByType(check, arguments), ...); };

template <auto entry, auto rule, class Pointer = std::remove_reference_t<decltype(unchecked.*entry)>>
struct Checked;

template <auto entry, auto rule, class R, class... Parameters>
struct Checked<entry, rule, R (*)(JNIEnv*, Parameters...)> {
  static R call(JNIEnv* env, Parameters... arguments) {
    Thread* thread = Thread::current();
    if (thread == nullptr) fatal("FATAL ERROR in native method: Using JNIEnv in non-Java thread");
    thread->mutator.callFromNative([&] {
      Checker check(*thread);
      if (env != envOf(*thread)) check.fail("Using JNIEnv in the wrong thread");
      check.enter(name);
      rule(check, arguments...);
    });
    const struct Afterwards {
      ~Afterwards() {
        if (name.starts_with("Call")) Thread::current()->uncheckedJniCall = name.data();
      }
    } afterwards;
    return (unchecked.*entry)(env, arguments...);
  }

  static inline std::string_view name;
};

template <auto entry, auto rule = byTypes>
void wrap(JNINativeInterface_& table, std::string_view name) {
  Checked<entry, rule>::name = name;
  table.*entry = Checked<entry, rule>::call;
}

#define WRAP(function, ...) wrap<&JNINativeInterface_::function __VA_OPT__(, ) __VA_ARGS__>(table, #function)

void checkArguments(Checker& check, const Method& method, const jvalue* values) {
  for (size_t i = method.is(acc::Static) ? 0 : 1; i < method.signature->parameters.size(); i++, values++) {
    if (method.signature->parameters[i] == BasicType::Reference) check.reference(values->l);
  }
}

void checkArguments(Checker& check, const Method& method, va_list given) {
  va_list list;
  va_copy(list, given);
  for (size_t i = method.is(acc::Static) ? 0 : 1; i < method.signature->parameters.size(); i++) {
    const BasicType type = method.signature->parameters[i];
    if (type == BasicType::Reference)
      check.reference(va_arg(list, jobject));
    else if (type == BasicType::Long)
      static_cast<void>(va_arg(list, jlong));
    else if (type == BasicType::Float || type == BasicType::Double)
      static_cast<void>(va_arg(list, double));
    else
      static_cast<void>(va_arg(list, jint));
  }
  va_end(list);
}

template <BasicType result, Dispatch dispatch>
struct CallRule {
  void operator()(Checker& check, jobject subject, jmethodID id, auto& arguments) const {
    checkArguments(check, check.method(subject, id, result, dispatch), arguments);
  }
  void operator()(Checker& check, jobject subject, jclass type, jmethodID id, auto& arguments) const {
    check.type(type);
    (*this)(check, subject, id, arguments);
  }
};

template <BasicType type, bool isStatic>
constexpr auto fieldRule = [](Checker& check, jobject subject, jfieldID id, [[maybe_unused]] auto... value) {
  check.field(subject, id, type, isStatic);
  if constexpr (type == BasicType::Reference) (check.storedValue(id, value), ...);
};

// Passes a variadic call on to the checked function that takes a list.
template <auto listed, class R, class... Leading>
R forward(JNIEnv* env, Leading... leading, jmethodID id, ...) {
  struct List {
    ~List() { va_end(items); }
    va_list items;
  } list;
  va_start(list.items, id);
  return (jniFunctions().*listed)(env, leading..., id, list.items);
}

// The copies that native code holds, and the bytes of each. A guard follows them.
class Copies {
 public:
  template <class T>
  static T* add(T* copy, size_t bytes) {
    if (copy == nullptr) return nullptr;
    auto* guarded = static_cast<char*>(std::realloc(const_cast<std::remove_const_t<T>*>(copy), bytes + guard.size()));
    VM_CHECK(guarded != nullptr);
    guard.copy(guarded + bytes, guard.size());
    const std::scoped_lock held(lock);
    sizes()[guarded] = bytes;
    return reinterpret_cast<T*>(guarded);
  }

  static void release(Checker& check, const void* copy, bool isKept) {
    const std::scoped_lock held(lock);
    const auto found = sizes().find(copy);
    if (found == sizes().end()) check.fail("JNI was asked to release memory that it had not given, or has released");
    if (std::string_view(static_cast<const char*>(copy) + found->second, guard.size()) != guard)
      check.fail("JNI release failed bounds check: native code wrote past the end");
    if (!isKept) sizes().erase(found);
  }

 private:
  static std::map<const void*, size_t>& sizes() {
    static auto& all = *new std::map<const void*, size_t>;
    return all;
  }

  static constexpr std::string_view guard = "\xAB\xAB\xAB\xAB\xAB\xAB\xAB\xAB\xAB\xAB\xAB\xAB\xAB\xAB\xAB\xAB";
  static inline std::mutex lock;
};

template <auto entry, class T, class Handle>
T* getGuarded(JNIEnv* env, Handle handle, jboolean* isCopy) {
  T* copy = Checked<entry, byTypes>::call(env, handle, isCopy);
  if constexpr (std::is_same_v<T, const char>)
    return Copies::add(copy, copy == nullptr ? 0 : std::strlen(copy) + 1);
  else if constexpr (std::is_same_v<Handle, jstring>)
    return Copies::add(copy, (unchecked.GetStringLength(env, handle) + 1) * sizeof(T));
  else
    return Copies::add(copy, unchecked.GetArrayLength(env, handle) * sizeof(T));
}

constexpr auto releaseRule = [](Checker& check, auto handle, const void* copy, auto... mode) {
  checkByType(check, handle);
  if (copy != nullptr) Copies::release(check, copy, ((mode == JNI_COMMIT) || ...));
};

constexpr auto criticalEntry = [](Checker& check, auto handle, jboolean* /*isCopy*/) {
  checkByType(check, handle);
  criticalDepth++;
};

constexpr auto criticalExit = [](Checker& check, auto handle, auto... /*rest*/) {
  checkByType(check, handle);
  if (criticalDepth-- == 0) check.fail("JNI was asked to leave a critical region that it had not entered");
};

template <jobjectRefType kind>
constexpr auto deletionRule = [](Checker& check, jobject handle) {
  check.kind(handle, kind,
             kind == JNILocalRefType ? "Invalid local JNI handle passed to DeleteLocalRef"
                                     : "Invalid global JNI handle passed to DeleteGlobalRef or DeleteWeakGlobalRef");
};

constexpr auto objectRule = [](Checker& check, jobject handle) { check.object(handle); };

void wrapMembers(JNINativeInterface_& table) {
#define FORMS(function, R, result, dispatch, ...)            \
  WRAP(function##V, CallRule<result, Dispatch::dispatch>{}); \
  WRAP(function##A, CallRule<result, Dispatch::dispatch>{}); \
  table.function = forward<&JNINativeInterface_::function##V, R, __VA_ARGS__>;
#define CALLS(Name, R, result)                                              \
  FORMS(Call##Name##Method, R, result, Instance, jobject)                   \
  FORMS(CallNonvirtual##Name##Method, R, result, Instance, jobject, jclass) \
  FORMS(CallStatic##Name##Method, R, result, Static, jclass)
#define MEMBERS(Name, R, type)                         \
  CALLS(Name, R, type)                                 \
  WRAP(Get##Name##Field, fieldRule<type, false>);      \
  WRAP(Set##Name##Field, fieldRule<type, false>);      \
  WRAP(GetStatic##Name##Field, fieldRule<type, true>); \
  WRAP(SetStatic##Name##Field, fieldRule<type, true>);
#define PRIMITIVE_MEMBERS(Name, T) MEMBERS(Name, T, BasicType::Name)
  JNI_PRIMITIVES(PRIMITIVE_MEMBERS)
  MEMBERS(Object, jobject, BasicType::Reference)
  CALLS(Void, void, BasicType::Void)
  FORMS(NewObject, jobject, BasicType::Reference, Constructor, jclass)
#undef PRIMITIVE_MEMBERS
#undef MEMBERS
#undef CALLS
#undef FORMS
}

void wrapContents(JNINativeInterface_& table) {
#define COPIED(what, T, Handle)                                             \
  WRAP(Get##what);                                                          \
  table.Get##what = getGuarded<&JNINativeInterface_::Get##what, T, Handle>; \
  WRAP(Release##what, releaseRule);
#define ARRAYS(Name, T)         \
  WRAP(New##Name##Array);       \
  WRAP(Get##Name##ArrayRegion); \
  WRAP(Set##Name##ArrayRegion); \
  COPIED(Name##ArrayElements, T, T##Array)
  JNI_PRIMITIVES(ARRAYS)
  COPIED(StringChars, const jchar, jstring)
  COPIED(StringUTFChars, const char, jstring)
#undef ARRAYS
#undef COPIED
  WRAP(GetPrimitiveArrayCritical, criticalEntry);
  WRAP(GetStringCritical, criticalEntry);
  WRAP(ReleasePrimitiveArrayCritical, criticalExit);
  WRAP(ReleaseStringCritical, criticalExit);
}

void wrapByTypes(JNINativeInterface_& table) {
  // clang-format off
  WRAP(DefineClass); WRAP(FindClass); WRAP(FromReflectedMethod); WRAP(FromReflectedField); WRAP(ToReflectedMethod);
  WRAP(ToReflectedField); WRAP(GetSuperclass); WRAP(IsAssignableFrom); WRAP(Throw); WRAP(ThrowNew);
  WRAP(ExceptionOccurred); WRAP(ExceptionDescribe); WRAP(ExceptionClear); WRAP(ExceptionCheck); WRAP(PushLocalFrame);
  WRAP(PopLocalFrame); WRAP(NewGlobalRef); WRAP(NewLocalRef); WRAP(NewWeakGlobalRef); WRAP(IsSameObject);
  WRAP(EnsureLocalCapacity); WRAP(AllocObject); WRAP(IsInstanceOf); WRAP(GetMethodID); WRAP(GetStaticMethodID);
  WRAP(GetFieldID); WRAP(GetStaticFieldID); WRAP(NewString); WRAP(NewStringUTF); WRAP(GetStringLength);
  WRAP(GetStringUTFLength); WRAP(GetStringRegion); WRAP(GetStringUTFRegion); WRAP(GetArrayLength);
  WRAP(NewObjectArray); WRAP(GetObjectArrayElement); WRAP(SetObjectArrayElement); WRAP(RegisterNatives);
  WRAP(UnregisterNatives); WRAP(MonitorEnter); WRAP(MonitorExit); WRAP(NewDirectByteBuffer);
  WRAP(GetDirectBufferAddress); WRAP(GetDirectBufferCapacity);
  // clang-format on
}

}  // namespace

void addChecks(JNINativeInterface_& table) {
  std::memcpy(&unchecked, &table, offsetof(JNINativeInterface_, GetModule));
  wrapByTypes(table);
  WRAP(GetObjectClass, objectRule);
  WRAP(DeleteLocalRef, deletionRule<JNILocalRefType>);
  WRAP(DeleteGlobalRef, deletionRule<JNIGlobalRefType>);
  WRAP(DeleteWeakGlobalRef, deletionRule<JNIWeakGlobalRefType>);
  wrapMembers(table);
  wrapContents(table);
}

#undef WRAP

}  // namespace thresher::jni
