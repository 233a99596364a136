// A JNI library with a Boehm heap of its own.
#define GC_THREADS
#include <gc/gc.h>
#include <jni.h>

JNIEXPORT jboolean JNICALL Java_OtherBoehm_start(JNIEnv* env, jclass type) {
  (void)env, (void)type;
  const jboolean wasStarted = GC_is_init_called() != 0;
  GC_INIT();
  return wasStarted;
}

// Whether its own collector runs, and knows nothing of the VM's objects.
JNIEXPORT jboolean JNICALL Java_OtherBoehm_collect(JNIEnv* env, jclass type, jintArray array) {
  (void)type;
  const GC_word before = GC_get_gc_no();
  for (int i = 0; i < 1000; i++) {
    if (GC_MALLOC(1000) == NULL) return JNI_FALSE;
  }
  GC_gcollect();
  void* elements = (*env)->GetPrimitiveArrayCritical(env, array, NULL);
  const int isForeign = GC_base(elements) == NULL;
  (*env)->ReleasePrimitiveArrayCritical(env, array, elements, 0);
  return isForeign && GC_get_gc_no() > before;
}
