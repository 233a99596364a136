#include "runtime/jni/Checker.h"

#include "runtime/jni/Functions.h"
#include "runtime/stacks/Abort.h"
#include "vm/loading/Loading.h"
#include "vm/support/Print.h"
#include "vm/threads/Frame.h"

namespace thresher::jni {

void Checker::fail(std::string_view mistake) { abortInNativeMethod(thread_, std::string(mistake).c_str()); }

void Checker::warn(std::string_view mistake) {
  printTo(stdout, "WARNING in native method: {}\n", mistake);
  walkFrames(thread_.topFrame, [](Method& method, int32_t /*bci*/) {
    printTo(stdout, "\tat {}.{}\n", method.holder->externalName(), method.name->text());
    return true;
  });
  std::fflush(stdout);
}

void Checker::enter(std::string_view function) {
  if (criticalDepth != 0 && !function.ends_with("Critical"))
    warn("Calling other JNI functions in the scope of Get/ReleasePrimitiveArrayCritical or Get/ReleaseStringCritical");
  const bool isSafe = function.starts_with("Release") || function.starts_with("Delete") ||
                      function.ends_with("LocalFrame") || function == "MonitorExit" || function == "IsSameObject" ||
                      function == "FatalError";
  if (isSafe) return;
  const char* unasked = std::exchange(thread_.uncheckedJniCall, nullptr);
  if (function.starts_with("Exception")) return;
  if (thread_.exception != nullptr)
    warn("JNI call made with exception pending");
  else if (unasked != nullptr)
    warn(fmt::format("JNI call made without checking exceptions when required to from {}", unasked));
}

Object* Checker::reference(jobject handle) {
  if (handle == nullptr) return nullptr;
  bool isValid = true;
  if (const HandleKind kind = kindOf(handle); kind == HandleKind::Local) {
    const uintptr_t index = reinterpret_cast<uintptr_t>(handle) >> handleTagBits;
    isValid = index < thread_.localCount && thread_.locals[index] != nullptr &&
              reinterpret_cast<uintptr_t>(thread_.locals[index]) % 2 == 0;
  } else if (kind != HandleKind::Argument) {
    isValid = isInUse(handle);
  }
  if (!isValid) fail("Bad global or local ref passed to JNI");
  return decodeHandle(thread_, handle);
}

Object& Checker::object(jobject handle) {
  Object* found = reference(handle);
  if (found == nullptr) fail("Null object passed to JNI");
  return *found;
}

Class& Checker::type(jclass handle) {
  Object* mirror = reference(handle);
  if (mirror == nullptr) fail("JNI received a null class");
  if (&mirror->type() != library::Class_class) fail("JNI received a class argument that is not a class");
  return Class::ofMirror(*mirror);
}

void Checker::instanceOf(jobject handle, const Class& wanted, const char* mistake) {
  const Object* found = reference(handle);
  if (found == nullptr || !found->type().isSubtypeOf(wanted)) fail(mistake);
}

void Checker::array(jarray handle, BasicType element) {
  const Object* found = reference(handle);
  if (found == nullptr || !found->type().isArray()) fail("Non-array passed to JNI array operations");
  const BasicType actual = found->type().elementType;
  if (element == BasicType::Void || element == actual) return;
  if (element == BasicType::Reference) fail("Object array expected but not received for JNI array operation");
  fail(actual == BasicType::Reference ? "Primitive type array expected but not received for JNI array operation"
                                      : "Array element type mismatch in JNI");
}

void Checker::kind(jobject handle, jobjectRefType wanted, const char* mistake) {
  reference(handle);
  const HandleKind kind = kindOf(handle);
  const bool fits = wanted == JNILocalRefType
                        ? kind <= HandleKind::Local
                        : kind == (wanted == JNIGlobalRefType ? HandleKind::Global : HandleKind::Weak);
  if (handle != nullptr && !fits) fail(mistake);
}

void Checker::field(jobject subject, jfieldID id, BasicType type, bool isStatic) {
  if (id == nullptr) fail("Null field ID passed to JNI");
  const Field& field = fieldOf(id);
  if (field.is(acc::Static) != isStatic)
    fail(isStatic ? "Non-static field ID passed to JNI" : "Static field ID passed to JNI");
  const Class& holder = isStatic ? this->type(static_cast<jclass>(subject)) : object(subject).type();
  if (!holder.isSubtypeOf(*field.holder))
    fail(isStatic ? "Wrong static field ID passed to JNI" : "Wrong field ID passed to JNI");
  if (field.type != type)
    fail(fmt::format("Field type ({}) mismatch in JNI get/set field operations", isStatic ? "static" : "instance"));
}

// If the field's class is not loaded, nothing can be said.
void Checker::storedValue(jfieldID id, jobject value) {
  const Object* stored = reference(value);
  const std::string_view descriptor = fieldOf(id).descriptor()->text();
  if (stored == nullptr || !descriptor.starts_with('L')) return;
  const Class* wanted =
      findLoadedClass(*fieldOf(id).holder->loader, Symbol::intern(descriptor.substr(1, descriptor.size() - 2)));
  if (wanted != nullptr && !stored->type().isSubtypeOf(*wanted)) fail("Wrong class of value stored in a field by JNI");
}

Method& Checker::method(jobject subject, jmethodID id, BasicType result, Dispatch dispatch) {
  constexpr const char* wrongClass = "Wrong object class or methodID passed to JNI call";
  if (id == nullptr) fail(wrongClass);
  Method& method = methodOf(id);
  if (method.is(acc::Static) != (dispatch == Dispatch::Static))
    fail(method.is(acc::Static) ? "Static method ID passed to JNI" : "Non-static method ID passed to JNI");
  // A null receiver raises NullPointerException.
  if (dispatch == Dispatch::Instance && reference(subject) == nullptr) return method;
  const Class& holder = dispatch == Dispatch::Instance ? object(subject).type() : type(static_cast<jclass>(subject));
  if (!holder.isSubtypeOf(*method.holder) || (dispatch == Dispatch::Constructor && !method.isConstructor()))
    fail(wrongClass);
  if (dispatch != Dispatch::Constructor && result == BasicType::Reference && method.signature->result != result &&
      method.signature->result != BasicType::Void)
    fail("Method's result is not a reference in JNI call");
  return method;
}

}  // namespace thresher::jni
