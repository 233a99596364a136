#include <jni.h>

JNIEXPORT jboolean Java_VirtualThreads_isVirtual(JNIEnv* env, jclass type, jobject object) {
  return (*env)->IsVirtualThread(env, object);
}

JNIEXPORT jint Java_VirtualThreads_version(JNIEnv* env, jclass type) { return (*env)->GetVersion(env); }

JNIEXPORT jlong Java_VirtualThreads_utfLength(JNIEnv* env, jclass type, jstring text) {
#ifdef JNI_VERSION_24
  return (*env)->GetStringUTFLengthAsLong(env, text);
#else
  return (*env)->GetStringUTFLength(env, text);
#endif
}
