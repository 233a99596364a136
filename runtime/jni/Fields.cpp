// Reading and writing fields.
#include "runtime/jni/Functions.h"

namespace thresher::jni {
namespace {

template <class T>
T get(JNIEnv* env, Object& base, const Field& field) {
  if (field.is(acc::Volatile)) return toJni<T>(env, loadValue(base.address<char>(field.offset), field.type, true));
  if constexpr (std::is_same_v<T, jobject>)
    return local(env, base.get<Object*>(field.offset));
  else
    return base.get<T>(field.offset);
}

template <class T>
void set(JNIEnv* env, Object& base, const Field& field, T value) {
  void* place = base.address<char>(field.offset);
  if constexpr (std::is_same_v<T, jobject>) {
    storeValue(place, field.type, toSlot(objectOf(env, value)), field.is(acc::Volatile));
  } else if (field.is(acc::Volatile) || std::is_same_v<T, jboolean>) {
    storeValue(place, field.type, toSlot(value), field.is(acc::Volatile));
  } else {
    base.set(field.offset, value);
  }
}

template <class T>
T getField(JNIEnv* env, jobject object, jfieldID id) {
  return get<T>(env, *objectOf(env, object), fieldOf(id));
}

template <class T>
void setField(JNIEnv* env, jobject object, jfieldID id, T value) {
  set(env, *objectOf(env, object), fieldOf(id), value);
}

template <class T>
T getStatic(JNIEnv* env, jclass /*type*/, jfieldID id) {
  return get<T>(env, *fieldOf(id).holder->mirror, fieldOf(id));
}

template <class T>
void setStatic(JNIEnv* env, jclass /*type*/, jfieldID id, T value) {
  set(env, *fieldOf(id).holder->mirror, fieldOf(id), value);
}

}  // namespace

void addFieldFunctions(JNINativeInterface_& table) {
#define FIELDS(Name, T)                        \
  table.Get##Name##Field = getField<T>;        \
  table.Set##Name##Field = setField<T>;        \
  table.GetStatic##Name##Field = getStatic<T>; \
  table.SetStatic##Name##Field = setStatic<T>;
  JNI_PRIMITIVES(FIELDS)
#undef FIELDS
  table.GetObjectField = inVm<getField<jobject>>;
  table.SetObjectField = inVm<setField<jobject>>;
  table.GetStaticObjectField = inVm<getStatic<jobject>>;
  table.SetStaticObjectField = inVm<setStatic<jobject>>;
}

}  // namespace thresher::jni
