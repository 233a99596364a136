// What agents can ask about classes.
#include "runtime/jvmti/Functions.h"
#include "vm/linking/Redefinition.h"
#include "vm/loading/ClassList.h"
#include "vm/loading/Loader.h"
#include "vm/loading/Mirrors.h"
#include "vm/objects/Names.h"

namespace thresher::jvmti {
namespace {

bool isPrepared(const Class& type) { return type.state != ClassState::Loaded; }

jvmtiError getLoadedClasses(Call& call, jint& count, jclass*& out) {
  return giveReferences(call, count, out, allClasses());
}

jvmtiError getLoaderClasses(Call& call, Object* classLoader, jint& count, jclass*& out) {
  if (classLoader != nullptr && !classLoader->type().isSubtypeOf(*library::ClassLoader_class))
    return JVMTI_ERROR_INVALID_OBJECT;
  const Loader& loader = *OR_FAIL(loaderOf(call.thread, classLoader));
  std::vector<Class*> classes;  // the loader keeps them alive
  const auto addWithArrays = [&](Class* type) {
    for (; type != nullptr; type = type->arrayClass) classes.push_back(type);
  };
  std::unique_lock guard(classLock());
  for (const auto& [name, type] : loader.classes) addWithArrays(type);
  guard.unlock();
  for (const Class* primitive : primitiveClasses)
    addWithArrays(primitive == nullptr ? nullptr : primitive->arrayClass.load());
  return giveReferences(call, count, out, classes);
}

jvmtiError getSignature(Call& /*call*/, Class& type, char** signature, char** generic) {
  std::string descriptor = descriptorOf(type);
  if (type.innermostElement().isHidden) descriptor[descriptor.rfind('+')] = '.';
  if (signature != nullptr) *signature = newText(descriptor);
  giveText(generic, type.attributes().genericSignature);
  return JVMTI_ERROR_NONE;
}

jvmtiError getStatus(Call& /*call*/, Class& type, jint& out) {
  if (type.file == nullptr) return give(out, type.isArray() ? JVMTI_CLASS_STATUS_ARRAY : JVMTI_CLASS_STATUS_PRIMITIVE);
  out = isPrepared(type) ? JVMTI_CLASS_STATUS_VERIFIED | JVMTI_CLASS_STATUS_PREPARED : 0;
  if (type.isInitialized()) out |= JVMTI_CLASS_STATUS_INITIALIZED;
  if (type.state == ClassState::Erroneous) out |= JVMTI_CLASS_STATUS_ERROR;
  return JVMTI_ERROR_NONE;
}

jvmtiError getSourceFile(Call& call, Class& type, char*& out) {
  NEEDS(can_get_source_file_name);
  if (type.file == nullptr || type.file->sourceFile == nullptr) return JVMTI_ERROR_ABSENT_INFORMATION;
  return give(out, newText(type.file->sourceFile->text()));
}

jvmtiError getDebugExtension(Call& call, Class& type, char*& out) {
  NEEDS(can_get_source_debug_extension);
  const Bytes text = type.attributes().debugExtension;
  return text.empty() ? JVMTI_ERROR_ABSENT_INFORMATION
                      : give(out, newText({reinterpret_cast<const char*>(text.data()), text.size()}));
}

jvmtiError getModifiers(Call& /*call*/, Class& type, jint& out) {
  return give(out, type.modifiers | (type.access & acc::Super));
}

jvmtiError getMethods(Call& /*call*/, Class& type, jint& count, jmethodID*& out) {
  if (!isPrepared(type)) return JVMTI_ERROR_CLASS_NOT_PREPARED;
  return giveArray(count, out, type.methods, [](Method* method) { return idOf(method); });
}

jvmtiError getFields(Call& /*call*/, Class& type, jint& count, jfieldID*& out) {
  if (!isPrepared(type)) return JVMTI_ERROR_CLASS_NOT_PREPARED;
  return giveArray(count, out, type.fields, [](Field& field) { return idOf(&field); });
}

jvmtiError getInterfaces(Call& call, Class& type, jint& count, jclass*& out) {
  if (!isPrepared(type)) return JVMTI_ERROR_CLASS_NOT_PREPARED;
  return giveReferences(call, count, out,
                        std::span(type.interfaces).first(type.isArray() ? 0 : type.interfaces.size()));
}

jvmtiError getVersions(Call& /*call*/, Class& type, jint& minor, jint& major) {
  if (type.file == nullptr) return JVMTI_ERROR_ABSENT_INFORMATION;
  minor = type.file->minor;
  return give(major, type.file->major);
}

jvmtiError getConstantPool(Call& call, Class& type, jint& entries, jint& count, unsigned char*& out) {
  NEEDS(can_get_constant_pool);
  if (type.file == nullptr) return JVMTI_ERROR_ABSENT_INFORMATION;
  entries = static_cast<jint>(type.file->constants.size());
  std::vector<uint8_t> bytes;
  type.file->constants.encode(bytes);
  return giveBytes(count, out, bytes);
}

jvmtiError isInterface(Call& /*call*/, Class& type, jboolean& out) { return give(out, type.isInterface()); }
jvmtiError isArrayClass(Call& /*call*/, Class& type, jboolean& out) { return give(out, type.isArray()); }
jvmtiError isModifiableClass(Call& /*call*/, Class& type, jboolean& out) { return give(out, isModifiable(type)); }
jvmtiError getLoader(Call& call, Class& type, jobject& out) { return give(out, call.local(type.loader->object)); }

}  // namespace

void addClassFunctions(jvmtiInterface_1& table) {
  bind<getLoadedClasses>(table.GetLoadedClasses);
  bind<getLoaderClasses>(table.GetClassLoaderClasses);
  bind<getSignature>(table.GetClassSignature);
  bind<getStatus>(table.GetClassStatus);
  bind<getSourceFile>(table.GetSourceFileName);
  bind<getDebugExtension>(table.GetSourceDebugExtension);
  bind<getModifiers>(table.GetClassModifiers);
  bind<getMethods>(table.GetClassMethods);
  bind<getFields>(table.GetClassFields);
  bind<getInterfaces>(table.GetImplementedInterfaces);
  bind<getVersions>(table.GetClassVersionNumbers);
  bind<getConstantPool>(table.GetConstantPool);
  bind<isInterface>(table.IsInterface);
  bind<isArrayClass>(table.IsArrayClass);
  bind<isModifiableClass>(table.IsModifiableClass);
  bind<getLoader>(table.GetClassLoader);
}

}  // namespace thresher::jvmti
