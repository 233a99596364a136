// What java.lang.Class asks about a class itself.
#include "runtime/bridge/Bridge.h"
#include "runtime/bridge/Builtin.h"
#include "runtime/reflection/Annotations.h"
#include "runtime/reflection/Members.h"
#include "runtime/reflection/Reflection.h"
#include "vm/allocation/Allocation.h"
#include "vm/allocation/Strings.h"
#include "vm/loading/Mirrors.h"
#include "vm/objects/Release.h"

namespace thresher {
namespace {

bool isInstance(Thread& /*thread*/, Class& self, Object* object) {
  return object != nullptr && object->type().isSubtypeOf(self);
}
bool isAssignableFrom(Thread& /*thread*/, Class& self, Class& other) { return other.isSubtypeOf(self); }
bool isInterface(Thread& /*thread*/, Class& self) { return self.isInterface(); }
bool isArray(Thread& /*thread*/, Class& self) { return self.isArray(); }
bool isPrimitive(Thread& /*thread*/, Class& self) { return self.isPrimitive(); }
bool isHidden(Thread& /*thread*/, Class& self) { return self.isHidden; }
Class* getSuperclass(Thread& /*thread*/, Class& self) { return self.isInterface() ? nullptr : self.super; }
int32_t getModifiers(Thread& /*thread*/, Class& self) { return self.modifiers; }
int32_t getClassAccessFlags(Thread& /*thread*/, Class& type) { return accessFlagsOf(type); }

Result<Object*> initClassName(Thread& thread, Class& self) {
  Object* name = TRY(internString(thread, self.externalName()));
  library::Class_name.set(*self.mirror, name);
  return name;
}

ReferenceSlot signersOf(const Class& type) { return library::Class_signers.slot(*type.mirror); }

}  // namespace

int32_t accessFlagsOf(const Class& type) { return type.access & ~acc::Module; }

void addClassBuiltins() {
  constexpr std::string_view type = "java/lang/Class";
  builtin<isInstance>(type, "isInstance");
  builtin<isAssignableFrom>(type, "isAssignableFrom");
  builtin<isInterface>(type, "isInterface");
  builtin<isArray>(type, "isArray");
  builtin<isPrimitive>(type, "isPrimitive");
  builtin<isHidden>(type, "isHidden");
  builtin<getSuperclass>(type, "getSuperclass");
  builtin<getModifiers>(type, "getModifiers");
  builtin<initClassName>(type, "initClassName");
  builtin<getClassAccessFlags>("jdk/internal/reflect/Reflection", "getClassAccessFlags");
  builtin<newReflectedArray>("java/lang/reflect/Array", "newArray");
  builtin<reflectedLength>("java/lang/reflect/Array", "getLength");
  builtin<invokeReflected>("jdk/internal/reflect/NativeMethodAccessorImpl", "invoke0");
  builtin<invokeReflected>("jdk/internal/reflect/DirectMethodHandleAccessor$NativeAccessor", "invoke0");
  builtin<constructReflected>("jdk/internal/reflect/DirectConstructorHandleAccessor$NativeAccessor", "newInstance0");
  builtin<constructReflected>("jdk/internal/reflect/NativeConstructorAccessorImpl", "newInstance0");
}

JVM_EXPORT jboolean JVM_IsInterface(JNIEnv* env, jclass type) {
  const VmEntry inVm(env);
  return classOf(env, type).isInterface();
}
JVM_EXPORT jboolean JVM_IsArrayClass(JNIEnv* env, jclass type) {
  const VmEntry inVm(env);
  return classOf(env, type).isArray();
}
JVM_EXPORT jboolean JVM_IsPrimitiveClass(JNIEnv* env, jclass type) {
  const VmEntry inVm(env);
  return classOf(env, type).isPrimitive();
}
JVM_EXPORT jboolean JVM_IsHiddenClass(JNIEnv* env, jclass type) {
  const VmEntry inVm(env);
  return classOf(env, type).isHidden;
}
JVM_EXPORT jboolean JVM_IsRecord(JNIEnv* env, jclass type) {
  const VmEntry inVm(env);
  return classOf(env, type).isRecord();
}
JVM_EXPORT jint JVM_GetClassModifiers(JNIEnv* env, jclass type) {
  const VmEntry inVm(env);
  return classOf(env, type).modifiers;
}
JVM_EXPORT jint JVM_GetClassAccessFlags(JNIEnv* env, jclass type) {
  const VmEntry inVm(env);
  return accessFlagsOf(classOf(env, type));
}

JVM_EXPORT jint JVM_GetClassFileVersion(JNIEnv* env, jclass handle) {
  const VmEntry inVm(env);
  const ClassFile* file = classOf(env, handle).file;
  return file == nullptr ? currentRelease().classVersion() : file->minor << 16 | file->major;
}

JVM_EXPORT jobject JVM_InitClassName(JNIEnv* env, jclass type) {
  const VmEntry inVm(env);
  return local(env, initClassName(threadOf(env), classOf(env, type)));
}

JVM_EXPORT jobject JVM_GetClassInterfaces(JNIEnv* env, jclass type) {
  const VmEntry inVm(env);
  return local(env, arrayOfMirrors(threadOf(env), classOf(env, type).interfaces));
}

JVM_EXPORT jobject JVM_GetProtectionDomain(JNIEnv* env, jclass type) {
  const VmEntry inVm(env);
  return local(env, classOf(env, type).protectionDomain());
}

JVM_EXPORT jobject JVM_GetClassSigners(JNIEnv* env, jclass type) {
  const VmEntry inVm(env);
  Object* signers = signersOf(classOf(env, type)).load(std::memory_order_acquire);
  return signers == nullptr ? nullptr : local(env, cloneObject(threadOf(env), *signers));
}

JVM_EXPORT void JVM_SetClassSigners(JNIEnv* env, jclass handle, jobjectArray signers) {
  const VmEntry inVm(env);
  const Class& type = classOf(env, handle);
  if (type.file != nullptr) signersOf(type).store(objectOf(env, signers), std::memory_order_release);
}

JVM_EXPORT jobject JVM_GetClassSignature(JNIEnv* env, jclass handle) {
  const VmEntry inVm(env);
  const Class& type = classOf(env, handle);
  return type.file == nullptr ? nullptr : local(env, stringOf(threadOf(env), type.attributes().genericSignature));
}

JVM_EXPORT jobject JVM_GetClassAnnotations(JNIEnv* env, jclass type) {
  const VmEntry inVm(env);
  Class& holder = classOf(env, type);
  return local(env, annotationBytes(threadOf(env), holder, holder.attributes(), &Attributes::annotations));
}

JVM_EXPORT jobject JVM_GetClassTypeAnnotations(JNIEnv* env, jclass type) {
  const VmEntry inVm(env);
  Class& holder = classOf(env, type);
  return local(env, annotationBytes(threadOf(env), holder, holder.attributes(), &Attributes::typeAnnotations));
}

}  // namespace thresher
