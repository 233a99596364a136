#include <jni.h>

static jint calls;

// It counts from the start each time that the library is loaded.
JNIEXPORT jint JNICALL Java_Redeployed_00024Application_count(JNIEnv* env, jclass type) {
  (void)env, (void)type;
  return ++calls;
}
