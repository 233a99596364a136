// How classes stand to one another in the source: inner classes, nests and permitted subclasses.
#include <algorithm>

#include "runtime/bridge/Bridge.h"
#include "runtime/reflection/Members.h"
#include "runtime/reflection/Reflection.h"
#include "vm/linking/MemberAccess.h"
#include "vm/linking/Resolution.h"
#include "vm/loading/Mirrors.h"

namespace thresher {
namespace {

Result<Array*> declaredClasses(Thread& thread, Class& type) {
  std::vector<Class*> members;
  if (type.file != nullptr) {
    ConstantPool& pool = *type.pool;
    std::vector<uint16_t> indices;
    for (const InnerClass& entry : type.file->innerClasses) {
      if (entry.inner != 0 && namesClass(type, entry.outer, type)) indices.push_back(entry.inner);
    }
    for (const uint16_t index : indices) members.push_back(TRY(resolveClass(thread, pool, index)));
  }
  return arrayOfMirrors(thread, members);
}

// Null unless it is a member class.
Result<Class*> declaringClass(Thread& thread, Class& type) {
  const InnerClass* own = innerClassEntry(type, type);
  if (own == nullptr) return nullptr;
  const bool isMember = own->outer != 0;
  const uint16_t index = isMember ? own->outer : type.file->enclosingClass;
  if (index == 0) return nullptr;
  Class& outer = *TRY(resolveClass(thread, *type.pool, index));
  const InnerClass* theirs = innerClassEntry(outer, type);
  if (theirs == nullptr || !(isMember ? namesClass(outer, theirs->outer, outer) : theirs->outer == 0) ||
      TRY(resolveClass(thread, *outer.pool, theirs->inner)) != &type) {
    return thread.raise(Error::IncompatibleClassChange, "{} and {} disagree on InnerClasses attribute",
                        outer.externalName(), type.externalName());
  }
  return isMember ? &outer : nullptr;
}

// The class, the method's name and its descriptor.
Result<Array*> enclosingMethod(Thread& thread, Class& type) {
  if (type.file == nullptr || type.file->enclosingClass == 0) return nullptr;
  ConstantPool& pool = *type.pool;
  const ClassFile& file = *pool.file;
  return arrayOfObjects(thread, *library::Object_class, 3, [&](size_t i) -> Result<Object*> {
    if (i == 0) return TRY(resolveClass(thread, pool, file.enclosingClass))->mirror;
    if (file.enclosingMethod == 0) return nullptr;
    const Constant& pair = file.constants[file.enclosingMethod];
    return stringOf(thread, file.constants[i == 1 ? pair.first : pair.second].symbol);
  });
}

// Leaves out the classes that cannot be resolved, and arrays.
Result<std::vector<Class*>> resolvable(Thread& thread, ConstantPool& pool, std::span<const uint16_t> indices) {
  std::vector<Class*> classes;
  for (const uint16_t index : indices) {
    if (Class* type = resolveClass(thread, pool, index).value()) {
      if (!type->isArray()) classes.push_back(type);
    } else if (thread.exception->type().isSubtypeOf(*library::VirtualMachineError_class)) {
      return Thrown{};
    }
    thread.takeException();
  }
  return classes;
}

Result<Array*> nestMembers(Thread& thread, Class& type) {
  Class* host = TRY(nestHostOf(thread, type));
  std::vector<Class*> members{host};
  const std::vector<Class*> listed = TRY(resolvable(thread, *host->pool, host->file->nestMembers));
  for (Class* member : listed) {
    if (TRY(nestHostOf(thread, *member)) == host) members.push_back(member);
  }
  return arrayOfMirrors(thread, members);
}

Result<Array*> permittedSubclasses(Thread& thread, Class& type) {
  if (type.file == nullptr || !type.file->permittedSubclasses) return nullptr;
  const std::vector<Class*> permitted = TRY(resolvable(thread, *type.pool, *type.file->permittedSubclasses));
  return arrayOfMirrors(thread, permitted);
}

}  // namespace

JVM_EXPORT jobject JVM_GetDeclaredClasses(JNIEnv* env, jclass type) {
  const VmEntry inVm(env);
  return local(env, declaredClasses(threadOf(env), classOf(env, type)));
}

JVM_EXPORT jobject JVM_GetDeclaringClass(JNIEnv* env, jclass type) {
  const VmEntry inVm(env);
  return local(env, declaringClass(threadOf(env), classOf(env, type)));
}

JVM_EXPORT jobject JVM_GetSimpleBinaryName(JNIEnv* env, jclass handle) {
  const VmEntry inVm(env);
  const Class& type = classOf(env, handle);
  const InnerClass* entry = innerClassEntry(type, type);
  if (entry == nullptr || entry->name == 0) return nullptr;
  return local(env, stringOf(threadOf(env), type.file->constants[entry->name].symbol));
}

JVM_EXPORT jobject JVM_GetEnclosingMethodInfo(JNIEnv* env, jclass type) {
  const VmEntry inVm(env);
  return local(env, enclosingMethod(threadOf(env), classOf(env, type)));
}

JVM_EXPORT jboolean JVM_AreNestMates(JNIEnv* env, jclass one, jclass other) {
  const VmEntry inVm(env);
  return leavePending(areNestmates(threadOf(env), classOf(env, one), classOf(env, other)));
}

JVM_EXPORT jobject JVM_GetNestHost(JNIEnv* env, jclass type) {
  const VmEntry inVm(env);
  return local(env, nestHostOf(threadOf(env), classOf(env, type)));
}

JVM_EXPORT jobject JVM_GetNestMembers(JNIEnv* env, jclass type) {
  const VmEntry inVm(env);
  return local(env, nestMembers(threadOf(env), classOf(env, type)));
}

JVM_EXPORT jobject JVM_GetPermittedSubclasses(JNIEnv* env, jclass type) {
  const VmEntry inVm(env);
  return local(env, permittedSubclasses(threadOf(env), classOf(env, type)));
}

}  // namespace thresher
