#include "runtime/reflection/Members.h"

#include <algorithm>

#include "runtime/bridge/Bridge.h"
#include "runtime/reflection/Annotations.h"
#include "vm/allocation/Allocation.h"
#include "vm/allocation/Strings.h"
#include "vm/classfile/Descriptor.h"
#include "vm/linking/Initialization.h"
#include "vm/linking/Resolution.h"
#include "vm/loading/Loading.h"
#include "vm/loading/Mirrors.h"

namespace thresher {
namespace {

Result<Object*> instantiate(Thread& thread, Class& type) {
  TRY(initializeClass(thread, type));
  return allocateInstance(thread, type);
}

Result<Object*> mirrorOf(Thread& thread, const Class& from, std::string_view descriptor) {
  return TRY(loadType(thread, *from.loader, descriptor))->mirror;
}

Result<Array*> parameterTypes(Thread& thread, const Method& method) {
  std::vector<std::string_view> types;
  forEachParameter(method.descriptor->text(), [&](std::string_view type) { types.push_back(type); });
  return arrayOfObjects(thread, *library::Class_class, types.size(),
                        [&](size_t i) { return mirrorOf(thread, *method.holder, types[i]); });
}

Result<Array*> exceptionTypes(Thread& thread, const Method& method) {
  const Bytes attribute = method.declaration().attributes().exceptions;
  ConstantPool& pool = *method.holder->pool;
  const size_t count = attribute.empty() ? 0 : readU16(attribute.data());
  return arrayOfObjects(thread, *library::Class_class, count, [&](size_t i) -> Result<Object*> {
    return TRY(resolveClass(thread, pool, readU16(&attribute[2 + (2 * i)])))->mirror;
  });
}

Result<Object*> reflectConstructor(Thread& thread, Method& method) {
  using namespace library;
  Object& result = *TRY(instantiate(thread, *ReflectConstructor_class));
  ReflectConstructor_clazz.set(result, method.holder->mirror);
  ReflectConstructor_slot.set(result, method.slot);
  ReflectConstructor_modifiers.set(result, method.access & methodModifiers);
  ReflectConstructor_parameterTypes.set(result, TRY(parameterTypes(thread, method)));
  ReflectConstructor_exceptionTypes.set(result, TRY(exceptionTypes(thread, method)));
  const Attributes attributes = method.declaration().attributes();
  ReflectConstructor_signature.set(result, TRY(stringOf(thread, attributes.genericSignature)));
  ReflectConstructor_annotations.set(
      result, TRY(annotationBytes(thread, *method.holder, attributes, &Attributes::annotations)));
  ReflectConstructor_parameterAnnotations.set(
      result, TRY(annotationBytes(thread, *method.holder, attributes, &Attributes::parameterAnnotations)));
  return &result;
}

Result<Array*> declaredFields(Thread& thread, Class& type, bool publicOnly) {
  TRY(linkClass(thread, type));
  std::vector<Field*> fields;
  for (Field& field : type.fields) {
    if (!publicOnly || field.is(acc::Public)) fields.push_back(&field);
  }
  return arrayOfObjects(thread, *library::ReflectField_class, fields.size(),
                        [&](size_t i) { return reflectField(thread, *fields[i]); });
}

// `kind` is Method or Constructor.
Result<Array*> declaredMethods(Thread& thread, Class& type, bool publicOnly, Class& kind) {
  TRY(linkClass(thread, type));
  std::vector<Method*> methods(type.methods.begin(), type.methods.end());
  std::erase_if(methods, [&](const Method* method) {
    return method->isClassInitializer() || method->isConstructor() != (&kind == library::ReflectConstructor_class) ||
           (publicOnly && !method->is(acc::Public));
  });
  return arrayOfObjects(thread, kind, methods.size(), [&](size_t i) { return reflectMethod(thread, *methods[i]); });
}

// The parser leaves the indices in MethodParameters unchecked (JVMS 4.7.24).
Result<Array*> parametersOf(Thread& thread, Object& executable) {
  const Method& method = methodOfReflected(executable);
  const Bytes attribute = method.declaration().attributes().parameters;
  if (attribute.empty()) return nullptr;
  const Constants& constants = method.holder->file->constants;
  return arrayOfObjects(thread, *library::Parameter_class, attribute[0], [&](size_t i) -> Result<Object*> {
    const uint8_t* entry = &attribute[1 + (4 * i)];
    const uint16_t name = readU16(entry);
    if (name >= constants.size()) return thread.raise(Error::IllegalArgument, "Constant pool index out of bounds");
    if (name != 0 && constants[name].tag != ConstantTag::Utf8) {
      return thread.raise(Error::IllegalArgument, "Wrong type at constant pool index");
    }
    Object& parameter = *TRY(instantiate(thread, *library::Parameter_class));
    if (name != 0) library::Parameter_name.set(parameter, TRY(stringOf(thread, constants[name].symbol)));
    library::Parameter_modifiers.set(parameter, readU16(entry + 2));
    library::Parameter_executable.set(parameter, &executable);
    library::Parameter_index.set(parameter, static_cast<int32_t>(i));
    return &parameter;
  });
}

Result<Object*> reflectComponent(Thread& thread, Class& record, const ClassFile& file, const FieldInfo& component) {
  using namespace library;
  Object& result = *TRY(instantiate(thread, *RecordComponent_class));
  RecordComponent_clazz.set(result, record.mirror);
  RecordComponent_name.set(result, TRY(stringOf(thread, component.name)));
  RecordComponent_type.set(result, TRY(mirrorOf(thread, record, component.descriptor->text())));
  const std::string accessorType = fmt::format("(){}", component.descriptor->text());
  if (Method* accessor = record.findMethod(component.name->text(), accessorType);
      accessor != nullptr && !accessor->is(acc::Static)) {
    RecordComponent_accessor.set(result, TRY(reflectMethod(thread, *accessor)));
  }
  const Attributes attributes = attributesOf(file, component.attributes);
  RecordComponent_signature.set(result, TRY(stringOf(thread, attributes.genericSignature)));
  RecordComponent_annotations.set(result, TRY(annotationBytes(thread, record, attributes, &Attributes::annotations)));
  RecordComponent_typeAnnotations.set(result,
                                      TRY(annotationBytes(thread, record, attributes, &Attributes::typeAnnotations)));
  return &result;
}

Result<Array*> recordComponents(Thread& thread, Class& type) {
  if (type.file == nullptr || !type.file->recordComponents) return nullptr;
  const ClassFile& file = *type.file;
  const FixedArray<FieldInfo>& components = *file.recordComponents;
  return arrayOfObjects(thread, *library::RecordComponent_class, components.size(),
                        [&](size_t i) { return reflectComponent(thread, type, file, components[i]); });
}

}  // namespace

Result<Object*> stringOf(Thread& thread, const Symbol* symbol) {
  if (symbol == nullptr) return nullptr;
  return internString(thread, symbol->text());
}

Result<Object*> reflectField(Thread& thread, Field& field) {
  using namespace library;
  Object& result = *TRY(instantiate(thread, *ReflectField_class));
  ReflectField_clazz.set(result, field.holder->mirror);
  ReflectField_slot.set(result, static_cast<int32_t>(&field - field.holder->fields.data()));
  ReflectField_name.set(result, TRY(stringOf(thread, field.name())));
  ReflectField_type.set(result, TRY(mirrorOf(thread, *field.holder, field.descriptor()->text())));
  ReflectField_modifiers.set(result, field.info->access & fieldModifiers);
  ReflectField_trustedFinal.set(result, field.isTrustedFinal());
  const Attributes attributes = field.attributes();
  ReflectField_signature.set(result, TRY(stringOf(thread, attributes.genericSignature)));
  ReflectField_annotations.set(result,
                               TRY(annotationBytes(thread, *field.holder, attributes, &Attributes::annotations)));
  return &result;
}

Result<Object*> reflectMethod(Thread& thread, Method& method) {
  if (method.isConstructor()) return reflectConstructor(thread, method);
  using namespace library;
  const std::string_view returnType = resultOf(method.descriptor->text());
  Object& result = *TRY(instantiate(thread, *ReflectMethod_class));
  ReflectMethod_clazz.set(result, method.holder->mirror);
  ReflectMethod_slot.set(result, method.slot);
  ReflectMethod_name.set(result, TRY(stringOf(thread, method.name)));
  ReflectMethod_modifiers.set(result, method.access & methodModifiers);
  ReflectMethod_parameterTypes.set(result, TRY(parameterTypes(thread, method)));
  ReflectMethod_returnType.set(result, TRY(mirrorOf(thread, *method.holder, returnType)));
  ReflectMethod_exceptionTypes.set(result, TRY(exceptionTypes(thread, method)));
  const Attributes attributes = method.declaration().attributes();
  ReflectMethod_signature.set(result, TRY(stringOf(thread, attributes.genericSignature)));
  ReflectMethod_annotations.set(result,
                                TRY(annotationBytes(thread, *method.holder, attributes, &Attributes::annotations)));
  ReflectMethod_parameterAnnotations.set(
      result, TRY(annotationBytes(thread, *method.holder, attributes, &Attributes::parameterAnnotations)));
  ReflectMethod_annotationDefault.set(
      result, TRY(annotationBytes(thread, *method.holder, attributes, &Attributes::annotationDefault)));
  return &result;
}

Field& fieldOfReflected(Object& field) {
  return Class::ofMirror(*library::ReflectField_clazz.get(field)).fields[library::ReflectField_slot.get(field)];
}

Method& methodOfReflected(Object& executable) {
  const bool isMethod = &executable.type() == library::ReflectMethod_class;
  Object* holder = (isMethod ? library::ReflectMethod_clazz : library::ReflectConstructor_clazz).get(executable);
  const int32_t slot = (isMethod ? library::ReflectMethod_slot : library::ReflectConstructor_slot).get(executable);
  return *Class::ofMirror(*holder).methods[slot];
}

JVM_EXPORT jobject JVM_GetClassDeclaredFields(JNIEnv* env, jclass type, jboolean publicOnly) {
  const VmEntry inVm(env);
  return local(env, declaredFields(threadOf(env), classOf(env, type), publicOnly != 0));
}

JVM_EXPORT jobject JVM_GetClassDeclaredMethods(JNIEnv* env, jclass type, jboolean publicOnly) {
  const VmEntry inVm(env);
  return local(env, declaredMethods(threadOf(env), classOf(env, type), publicOnly != 0, *library::ReflectMethod_class));
}

JVM_EXPORT jobject JVM_GetClassDeclaredConstructors(JNIEnv* env, jclass type, jboolean publicOnly) {
  const VmEntry inVm(env);
  return local(env,
               declaredMethods(threadOf(env), classOf(env, type), publicOnly != 0, *library::ReflectConstructor_class));
}

JVM_EXPORT jobject JVM_GetRecordComponents(JNIEnv* env, jclass type) {
  const VmEntry inVm(env);
  return local(env, recordComponents(threadOf(env), classOf(env, type)));
}

JVM_EXPORT jobject JVM_GetMethodParameters(JNIEnv* env, jobject executable) {
  const VmEntry inVm(env);
  return local(env, parametersOf(threadOf(env), *objectOf(env, executable)));
}

JVM_EXPORT jobject JVM_GetFieldTypeAnnotations(JNIEnv* env, jobject field) {
  const VmEntry inVm(env);
  const Field& reflected = fieldOfReflected(*objectOf(env, field));
  return local(env,
               annotationBytes(threadOf(env), *reflected.holder, reflected.attributes(), &Attributes::typeAnnotations));
}

JVM_EXPORT jobject JVM_GetMethodTypeAnnotations(JNIEnv* env, jobject executable) {
  const VmEntry inVm(env);
  const Method& method = methodOfReflected(*objectOf(env, executable));
  return local(env, annotationBytes(threadOf(env), *method.holder, method.declaration().attributes(),
                                    &Attributes::typeAnnotations));
}

}  // namespace thresher
