// Local, global and weak references.
#include "runtime/jni/Functions.h"

namespace thresher::jni {
namespace {

// Stands among the local references where a frame begins.
Object* frameMarker() {
  alignas(8) static char marker = 0;
  return reinterpret_cast<Object*>(&marker);
}

// The references grow on demand, so any capacity that makes sense is there.
jint ensureCapacity(JNIEnv* /*env*/, jint capacity) { return capacity < 0 ? JNI_ERR : JNI_OK; }

jint pushFrame(JNIEnv* env, jint capacity) {
  if (ensureCapacity(env, capacity) != JNI_OK) return JNI_ERR;
  newLocalHandle(threadOf(env), frameMarker());
  return JNI_OK;
}

jobject popFrame(JNIEnv* env, jobject handle) {
  Thread& thread = threadOf(env);
  Object* result = objectOf(env, handle);
  for (uint32_t index = thread.localCount; index-- > 0;) {
    if (thread.locals[index] == frameMarker()) {
      thread.localCount = index;
      break;
    }
  }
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
  table.PushLocalFrame = pushFrame;
  table.PopLocalFrame = popFrame;
  table.NewLocalRef = [](JNIEnv* env, jobject handle) { return local(env, objectOf(env, handle)); };
  table.NewGlobalRef = [](JNIEnv* env, jobject handle) {
    return static_cast<jobject>(newGlobalHandle(objectOf(env, handle)));
  };
  table.NewWeakGlobalRef = [](JNIEnv* env, jobject handle) {
    return static_cast<jweak>(newWeakHandle(objectOf(env, handle)));
  };
  table.DeleteLocalRef = deleteReference;
  table.DeleteGlobalRef = deleteReference;
  table.DeleteWeakGlobalRef = deleteReference;
  table.GetObjectRefType = referenceType;
  table.IsSameObject = [](JNIEnv* env, jobject one, jobject other) -> jboolean {
    return objectOf(env, one) == objectOf(env, other);
  };
}

}  // namespace thresher::jni
