// Local, global and weak references.
#include "runtime/jni/Functions.h"

namespace thresher::jni {
namespace {

// The references grow on demand, so any capacity that makes sense is there.
jint ensureCapacity(JNIEnv* /*env*/, jint capacity) { return capacity < 0 ? JNI_ERR : JNI_OK; }

jint pushFrame(JNIEnv* env, jint capacity) {
  if (ensureCapacity(env, capacity) != JNI_OK) return JNI_ERR;
  pushLocalFrame(threadOf(env));
  return JNI_OK;
}

jobject popFrame(JNIEnv* env, jobject handle) {
  Object* result = objectOf(env, handle);
  popLocalFrame(threadOf(env));
  return local(env, result);
}

jobjectRefType referenceType(JNIEnv* /*env*/, jobject handle) {
  if (handle == nullptr) return JNIInvalidRefType;
  switch (kindOf(handle)) {
    case HandleKind::Global: return JNIGlobalRefType;
    case HandleKind::Weak: return JNIWeakGlobalRefType;
    default: return JNILocalRefType;
  }
}

void deleteReference(JNIEnv* env, jobject handle) { deleteHandle(threadOf(env), handle); }

}  // namespace

void addReferenceFunctions(JNINativeInterface_& table) {
  table.EnsureLocalCapacity = ensureCapacity;
  table.PushLocalFrame = inVm<pushFrame>;
  table.PopLocalFrame = inVm<popFrame>;
  table.NewLocalRef = inVm<[](JNIEnv* env, jobject handle) { return local(env, objectOf(env, handle)); }>;
  table.NewGlobalRef =
      inVm<[](JNIEnv* env, jobject handle) { return static_cast<jobject>(newGlobalHandle(objectOf(env, handle))); }>;
  table.NewWeakGlobalRef =
      inVm<[](JNIEnv* env, jobject handle) { return static_cast<jweak>(newWeakHandle(objectOf(env, handle))); }>;
  table.DeleteLocalRef = inVm<deleteReference>;
  table.DeleteGlobalRef = deleteReference;
  table.DeleteWeakGlobalRef = deleteReference;
  table.GetObjectRefType = referenceType;
  table.IsSameObject = inVm<[](JNIEnv* env, jobject one, jobject other) -> jboolean {
    return objectOf(env, one) == objectOf(env, other);
  }>;
}

}  // namespace thresher::jni
