// java.lang.reflect.Array.

#include "runtime/bridge/Bridge.h"
#include "runtime/reflection/Conversion.h"
#include "runtime/reflection/Reflection.h"
#include "vm/allocation/Allocation.h"
#include "vm/linking/Boxes.h"
#include "vm/loading/Loading.h"

namespace thresher {
namespace {

Result<Array*> asArray(Thread& thread, Object* object) {
  if (object == nullptr) return thread.raise(Error::NullPointer);
  if (!object->type().isArray()) return thread.raise(Error::IllegalArgument, "Argument is not an array");
  return static_cast<Array*>(object);
}

struct Element {
  void* place;
  BasicType type = BasicType::Void;
};

Result<Element> elementOf(Thread& thread, Object* object, int32_t index, bool mustBePrimitive) {
  Array& array = *TRY(asArray(thread, object));
  const BasicType type = array.type().elementType;
  if (mustBePrimitive && type == BasicType::Reference) {
    return thread.raise(Error::IllegalArgument, "Argument is not an array of primitive type");
  }
  if (index < 0 || index >= array.length()) return thread.raise(Error::ArrayIndexOutOfBounds);
  return Element{array.data<char>() + (index * sizeInHeap(type)), type};
}

Result<Object*> getBoxed(Thread& thread, Object* array, int32_t index) {
  const Element element = TRY(elementOf(thread, array, index, false));
  return box(thread, element.type, loadValue(element.place, element.type));
}

Result<void> setBoxed(Thread& thread, Object* array, int32_t index, Object* value) {
  const Element element = TRY(elementOf(thread, array, index, false));
  if (element.type == BasicType::Reference && value != nullptr &&
      !value->type().isSubtypeOf(*array->type().component)) {
    return thread.raise(Error::IllegalArgument, "array element type mismatch");
  }
  const Slot slot =
      element.type == BasicType::Reference ? toSlot(value) : TRY(unboxAndWiden(thread, value, element.type));
  storeValue(element.place, element.type, slot);
  return {};
}

// Every member of a jvalue starts at its address, so it is read and written as a field is.
Result<jvalue> getPrimitive(Thread& thread, Object* array, int32_t index, BasicType wanted) {
  const Element element = TRY(elementOf(thread, array, index, true));
  alignas(Slot) jvalue value{};
  storeValue(&value, wanted, TRY(widen(thread, loadValue(element.place, element.type), element.type, wanted)));
  return value;
}

Result<void> setPrimitive(Thread& thread, Object* array, int32_t index, jvalue given, BasicType type) {
  const Element element = TRY(elementOf(thread, array, index, true));
  alignas(Slot) const jvalue value = given;
  storeValue(element.place, element.type, TRY(widen(thread, loadValue(&value, type), type, element.type)));
  return {};
}

Result<Class*> withDimensions(Thread& thread, Class& component, size_t dimensions) {
  if (component.basicType == BasicType::Void ||
      component.name->text().find_first_not_of('[') + dimensions > maxArrayDimensions) {
    return thread.raise(Error::IllegalArgument);
  }
  Class* type = &component;
  for (size_t i = 0; i < dimensions; i++) type = TRY(arrayClassOf(thread, *type));
  return type;
}

Result<Array*> newMultiArray(Thread& thread, Object* component, Array* dimensions) {
  if (component == nullptr || dimensions == nullptr) return thread.raise(Error::NullPointer);
  if (dimensions->length() == 0 || static_cast<size_t>(dimensions->length()) > maxArrayDimensions) {
    return thread.raise(Error::IllegalArgument, "Wrong number of dimensions");
  }
  // A copy, which the program cannot change meanwhile.
  const std::vector<int32_t> lengths(dimensions->elements<int32_t>().begin(), dimensions->elements<int32_t>().end());
  for (const int32_t length : lengths) {
    if (length < 0) return thread.raise(Error::NegativeArraySize, "{}", length);
  }
  return allocateMultiArray(thread, *TRY(withDimensions(thread, Class::ofMirror(*component), lengths.size())), lengths);
}

Result<Array*> newSimpleArray(Thread& thread, Object* component, int32_t length) {
  if (component == nullptr) return thread.raise(Error::NullPointer);
  return newReflectedArray(thread, Class::ofMirror(*component), length);
}

}  // namespace

Result<Array*> newReflectedArray(Thread& thread, Class& component, int32_t length) {
  if (length < 0) return thread.raise(Error::NegativeArraySize, "{}", length);
  Class* type = component.arrayClass.load(std::memory_order_acquire);
  if (type == nullptr) type = TRY(withDimensions(thread, component, 1));
  return allocateArray(thread, *type, length);
}

Result<int32_t> reflectedLength(Thread& thread, Object* array) { return TRY(asArray(thread, array))->length(); }

JVM_EXPORT jint JVM_GetArrayLength(JNIEnv* env, jobject array) {
  const VmEntry inVm(env);
  return leavePending(reflectedLength(threadOf(env), objectOf(env, array)));
}

JVM_EXPORT jobject JVM_GetArrayElement(JNIEnv* env, jobject array, jint index) {
  const VmEntry inVm(env);
  return local(env, getBoxed(threadOf(env), objectOf(env, array), index));
}

JVM_EXPORT void JVM_SetArrayElement(JNIEnv* env, jobject array, jint index, jobject value) {
  const VmEntry inVm(env);
  leavePending(setBoxed(threadOf(env), objectOf(env, array), index, objectOf(env, value)));
}

// In these two, `type` is a `newarray` code.
JVM_EXPORT jvalue JVM_GetPrimitiveArrayElement(JNIEnv* env, jobject array, jint index, jint type) {
  const VmEntry inVm(env);
  return leavePending(getPrimitive(threadOf(env), objectOf(env, array), index, static_cast<BasicType>(type)));
}

JVM_EXPORT void JVM_SetPrimitiveArrayElement(JNIEnv* env, jobject array, jint index, jvalue value, unsigned char type) {
  const VmEntry inVm(env);
  leavePending(setPrimitive(threadOf(env), objectOf(env, array), index, value, static_cast<BasicType>(type)));
}

JVM_EXPORT jobject JVM_NewArray(JNIEnv* env, jclass component, jint length) {
  const VmEntry inVm(env);
  return local(env, newSimpleArray(threadOf(env), objectOf(env, component), length));
}

JVM_EXPORT jobject JVM_NewMultiArray(JNIEnv* env, jclass component, jintArray dimensions) {
  const VmEntry inVm(env);
  return local(env, newMultiArray(threadOf(env), objectOf(env, component), arrayOf(env, dimensions)));
}

}  // namespace thresher
