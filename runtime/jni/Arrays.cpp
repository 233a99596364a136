// Arrays. Critical access is direct, since the handle pins the array. Get<Type>ArrayElements copies all the same:
// programs rely on JNI_ABORT to discard their changes.
#include "runtime/bridge/Arrays.h"

#include <algorithm>
#include <cstdlib>

#include "runtime/jni/Functions.h"
#include "vm/linking/Initialization.h"
#include "vm/linking/InstructionErrors.h"
#include "vm/support/WholeMoves.h"

namespace thresher::jni {
namespace {

bool checkRegion(JNIEnv* env, Array& array, jsize start, jsize count) {
  if (start >= 0 && count >= 0 && start <= array.length() - count) return true;
  raiseFromNative(env, [=, &array](Thread& thread) {
    return count < 0 ? thread.raise(Error::ArrayIndexOutOfBounds, "Length {} is negative", count)
                     : thread.raise(Error::ArrayIndexOutOfBounds, "Array region {}..{} out of bounds for length {}",
                                    start, int64_t{start} + count, array.length());
  });
  return false;
}

template <class T, class Handle, BasicType type>
struct PrimitiveArray {
  static Handle create(JNIEnv* env, jsize length) {
    return local<Handle>(env, allocateArray(threadOf(env), primitiveArrayClass(type), length));
  }

  static void getRegion(JNIEnv* env, Handle handle, jsize start, jsize count, T* out) {
    Array& array = *arrayOf(env, handle);
    if (checkRegion(env, array, start, count)) moveWhole(out, array.data<T>() + start, count * sizeof(T));
  }

  static void setRegion(JNIEnv* env, Handle handle, jsize start, jsize count, const T* in) {
    Array& array = *arrayOf(env, handle);
    if (checkRegion(env, array, start, count)) moveWhole(array.data<T>() + start, in, count * sizeof(T));
  }

  static T* getElements(JNIEnv* env, Handle handle, jboolean* isCopy) {
    const auto elements = arrayOf(env, handle)->template elements<T>();
    auto* copy = static_cast<T*>(std::malloc(std::max<size_t>(elements.size_bytes(), 1)));
    if (copy == nullptr) {
      raiseFromNative(env, raiseOutOfNativeMemory);
      return nullptr;
    }
    moveWhole(copy, elements.data(), elements.size_bytes());
    if (isCopy != nullptr) *isCopy = JNI_TRUE;
    return copy;
  }

  static void releaseElements(JNIEnv* env, Handle handle, T* copy, jint mode) {
    Array& array = *arrayOf(env, handle);
    if (mode != JNI_ABORT) moveWhole(array.data<T>(), copy, array.length() * sizeof(T));
    if (mode != JNI_COMMIT) std::free(copy);
  }
};

Result<Array*> newObjectArray(Thread& thread, jsize length, Class& element, Object* initial) {
  TRY(initializeClass(thread, element));
  Array* array = TRY(allocateArray(thread, *TRY(arrayClassOf(thread, element)), length));
  if (initial != nullptr) {
    for (jsize index = 0; index < length; index++) array->referenceElement(index).store(initial);
  }
  return array;
}

Result<void> checkIndex(Thread& thread, Array& array, jsize index) {
  if (index < 0 || index >= array.length()) return raiseIndexOutOfBounds(thread, index, array.length());
  return {};
}

Result<Object*> getElement(Thread& thread, Array& array, jsize index) {
  TRY(checkIndex(thread, array, index));
  return array.references()[index];
}

Result<void> setElement(Thread& thread, Array& array, jsize index, Object* value) {
  TRY(checkIndex(thread, array, index));
  const Class& component = *array.type().component;
  if (value != nullptr && !value->type().isSubtypeOf(component)) {
    return thread.raise(Error::ArrayStore, "type mismatch: can not store {} to {}[{}]", value->type().externalName(),
                        component.externalName(), index);
  }
  array.referenceElement(index).store(value);
  return {};
}

}  // namespace

void addArrayFunctions(JNINativeInterface_& table) {
#define ARRAYS(Name, T)                                             \
  using Name##Array = PrimitiveArray<T, T##Array, BasicType::Name>; \
  table.New##Name##Array = inVm<Name##Array::create>;               \
  table.Get##Name##ArrayRegion = Name##Array::getRegion;            \
  table.Set##Name##ArrayRegion = Name##Array::setRegion;            \
  table.Get##Name##ArrayElements = Name##Array::getElements;        \
  table.Release##Name##ArrayElements = Name##Array::releaseElements;
  JNI_PRIMITIVES(ARRAYS)
#undef ARRAYS
  table.GetArrayLength = [](JNIEnv* env, jarray array) { return arrayOf(env, array)->length(); };
  table.NewObjectArray = inVm<[](JNIEnv* env, jsize length, jclass element, jobject initial) {
    return local<jobjectArray>(env, enter(env, newObjectArray, length, classOf(env, element), objectOf(env, initial)));
  }>;
  table.GetObjectArrayElement = inVm<[](JNIEnv* env, jobjectArray array, jsize index) {
    return local(env, getElement(threadOf(env), *arrayOf(env, array), index));
  }>;
  table.SetObjectArrayElement = inVm<[](JNIEnv* env, jobjectArray array, jsize index, jobject value) {
    leavePending(setElement(threadOf(env), *arrayOf(env, array), index, objectOf(env, value)));
  }>;
  table.GetPrimitiveArrayCritical = [](JNIEnv* env, jarray array, jboolean* isCopy) -> void* {
    if (isCopy != nullptr) *isCopy = JNI_FALSE;
    return arrayOf(env, array)->data<char>();
  };
  table.ReleasePrimitiveArrayCritical = [](JNIEnv*, jarray, void*, jint) {};
}

}  // namespace thresher::jni
