// What the JDK's libverify asks about the class that it is verifying. It checks a constant's tag before it asks about
// the constant. All texts are symbols', which never die.
#include <algorithm>

#include "runtime/bridge/Bridge.h"
#include "vm/classfile/Spelling.h"
#include "vm/linking/OldVerifier.h"

namespace thresher {
namespace {

struct ExceptionTableEntry {
  jint start;
  jint end;
  jint handler;
  jint catchType;
};

const ClassFile& fileOf(JNIEnv* env, jclass type) {
  static const ClassFile* const none = new ClassFile;
  const ClassFile* file = fileUnderVerification(classOf(env, type));
  return file != nullptr ? *file : *none;
}

const MethodInfo& methodAt(JNIEnv* env, jclass type, jint index) { return fileOf(env, type).methods[index]; }

Bytes exceptionsAt(JNIEnv* env, jclass type, jint index) {
  return attributesOf(fileOf(env, type), methodAt(env, type, index).attributes).exceptions;
}

NameAndType memberAt(JNIEnv* env, jclass type, jint index) {
  return fileOf(env, type).member(static_cast<uint16_t>(index));
}

// libverify knows the class that it verifies by Class::name, which for a hidden class is not the name in its file.
const char* classNameAt(JNIEnv* env, jclass type, jint index) {
  const ClassFile& file = fileOf(env, type);
  return (index == file.thisClass ? classOf(env, type).name : file.constants[index].symbol)->cString();
}

const char* holderNameAt(JNIEnv* env, jclass type, jint index) {
  return classNameAt(env, type, fileOf(env, type).constants[index].first);
}

template <class Member>
jint modifiersAmong(const FixedArray<Member>& members, NameAndType wanted) {
  const auto found = std::ranges::find_if(members, [wanted](const Member& member) {
    return member.name == wanted.name && member.descriptor == wanted.descriptor;
  });
  return found == members.end() ? -1 : found->access;
}

}  // namespace

JVM_EXPORT const char* JVM_GetClassNameUTF(JNIEnv* env, jclass type) {
  const VmEntry inVm(env);
  return classOf(env, type).name->cString();
}

JVM_EXPORT void JVM_ReleaseUTF(const char* /*text*/) {}

JVM_EXPORT jboolean JVM_IsSameClassPackage(JNIEnv* env, jclass one, jclass other) {
  const VmEntry inVm(env);
  return classOf(env, one).inSamePackageAs(classOf(env, other));
}

JVM_EXPORT jint JVM_GetClassCPEntriesCount(JNIEnv* env, jclass type) {
  const VmEntry inVm(env);
  return static_cast<jint>(fileOf(env, type).constants.size());
}

JVM_EXPORT void JVM_GetClassCPTypes(JNIEnv* env, jclass type, unsigned char* tags) {
  const VmEntry inVm(env);
  const Constants& constants = fileOf(env, type).constants;
  for (size_t i = 0; i < constants.size(); i++) tags[i] = static_cast<unsigned char>(constants.tagAt(i));
}

JVM_EXPORT const char* JVM_GetCPClassNameUTF(JNIEnv* env, jclass type, jint index) {
  const VmEntry inVm(env);
  return classNameAt(env, type, index);
}

JVM_EXPORT const char* JVM_GetCPFieldClassNameUTF(JNIEnv* env, jclass type, jint index) {
  const VmEntry inVm(env);
  return holderNameAt(env, type, index);
}

JVM_EXPORT const char* JVM_GetCPMethodClassNameUTF(JNIEnv* env, jclass type, jint index) {
  const VmEntry inVm(env);
  return holderNameAt(env, type, index);
}

JVM_EXPORT const char* JVM_GetCPFieldNameUTF(JNIEnv* env, jclass type, jint index) {
  const VmEntry inVm(env);
  return memberAt(env, type, index).name->cString();
}

JVM_EXPORT const char* JVM_GetCPMethodNameUTF(JNIEnv* env, jclass type, jint index) {
  const VmEntry inVm(env);
  return memberAt(env, type, index).name->cString();
}

JVM_EXPORT const char* JVM_GetCPFieldSignatureUTF(JNIEnv* env, jclass type, jint index) {
  const VmEntry inVm(env);
  return memberAt(env, type, index).descriptor->cString();
}

JVM_EXPORT const char* JVM_GetCPMethodSignatureUTF(JNIEnv* env, jclass type, jint index) {
  const VmEntry inVm(env);
  return memberAt(env, type, index).descriptor->cString();
}

// These two give -1 unless `holder` itself declares the member.
JVM_EXPORT jint JVM_GetCPFieldModifiers(JNIEnv* env, jclass type, jint index, jclass holder) {
  const VmEntry inVm(env);
  return modifiersAmong(fileOf(env, holder).fields, memberAt(env, type, index));
}

JVM_EXPORT jint JVM_GetCPMethodModifiers(JNIEnv* env, jclass type, jint index, jclass holder) {
  const VmEntry inVm(env);
  return modifiersAmong(fileOf(env, holder).methods, memberAt(env, type, index));
}

JVM_EXPORT jint JVM_GetClassFieldsCount(JNIEnv* env, jclass type) {
  const VmEntry inVm(env);
  return static_cast<jint>(fileOf(env, type).fields.size());
}

JVM_EXPORT jint JVM_GetFieldIxModifiers(JNIEnv* env, jclass type, jint index) {
  const VmEntry inVm(env);
  return fileOf(env, type).fields[index].access;
}

JVM_EXPORT jint JVM_GetClassMethodsCount(JNIEnv* env, jclass type) {
  const VmEntry inVm(env);
  return static_cast<jint>(fileOf(env, type).methods.size());
}

JVM_EXPORT const char* JVM_GetMethodIxNameUTF(JNIEnv* env, jclass type, jint index) {
  const VmEntry inVm(env);
  return methodAt(env, type, index).name->cString();
}

JVM_EXPORT const char* JVM_GetMethodIxSignatureUTF(JNIEnv* env, jclass type, jint index) {
  const VmEntry inVm(env);
  return methodAt(env, type, index).descriptor->cString();
}

JVM_EXPORT jint JVM_GetMethodIxModifiers(JNIEnv* env, jclass type, jint index) {
  const VmEntry inVm(env);
  return methodAt(env, type, index).access;
}

JVM_EXPORT jboolean JVM_IsConstructorIx(JNIEnv* env, jclass type, jint index) {
  const VmEntry inVm(env);
  return methodAt(env, type, index).name->text() == "<init>";
}

// Only the file's own methods are counted.
JVM_EXPORT jboolean JVM_IsVMGeneratedMethodIx(JNIEnv* /*env*/, jclass /*type*/, jint /*index*/) { return JNI_FALSE; }

JVM_EXPORT jint JVM_GetMethodIxArgsSize(JNIEnv* env, jclass type, jint index) {
  const VmEntry inVm(env);
  const MethodInfo& method = methodAt(env, type, index);
  const unsigned parameters = parameterSlots(method.descriptor->text(), fileOf(env, type).major).value_or(0);
  return static_cast<jint>(parameters) + ((method.access & acc::Static) != 0 ? 0 : 1);
}

JVM_EXPORT jint JVM_GetMethodIxLocalsCount(JNIEnv* env, jclass type, jint index) {
  const VmEntry inVm(env);
  return methodAt(env, type, index).maxLocals;
}

JVM_EXPORT jint JVM_GetMethodIxMaxStack(JNIEnv* env, jclass type, jint index) {
  const VmEntry inVm(env);
  return methodAt(env, type, index).maxStack;
}

JVM_EXPORT jint JVM_GetMethodIxByteCodeLength(JNIEnv* env, jclass type, jint index) {
  const VmEntry inVm(env);
  return static_cast<jint>(methodAt(env, type, index).code.size());
}

JVM_EXPORT void JVM_GetMethodIxByteCode(JNIEnv* env, jclass type, jint index, unsigned char* code) {
  const VmEntry inVm(env);
  std::ranges::copy(methodAt(env, type, index).code, code);
}

JVM_EXPORT jint JVM_GetMethodIxExceptionsCount(JNIEnv* env, jclass type, jint index) {
  const VmEntry inVm(env);
  const Bytes table = exceptionsAt(env, type, index);
  return table.empty() ? 0 : readU16(table.data());
}

JVM_EXPORT void JVM_GetMethodIxExceptionIndexes(JNIEnv* env, jclass type, jint index, unsigned short* classes) {
  const VmEntry inVm(env);
  const Bytes table = exceptionsAt(env, type, index);
  for (size_t at = 2; at < table.size(); at += 2) *classes++ = readU16(&table[at]);
}

JVM_EXPORT jint JVM_GetMethodIxExceptionTableLength(JNIEnv* env, jclass type, jint index) {
  const VmEntry inVm(env);
  return static_cast<jint>(methodAt(env, type, index).handlers.size());
}

JVM_EXPORT void JVM_GetMethodIxExceptionTableEntry(JNIEnv* env, jclass type, jint index, jint which,
                                                   ExceptionTableEntry* entry) {
  const VmEntry inVm(env);
  const ExceptionHandler& handler = methodAt(env, type, index).handlers[which];
  *entry = {handler.start, handler.end, handler.handler, handler.catchType};
}

}  // namespace thresher
