#include <jni.h>
#include <stdint.h>

JNIEXPORT jlong JNICALL Java_Natives_mix(JNIEnv* env, jclass self, jlong hash, jint value, jdouble scale) {
  return (jlong)((uint64_t)hash * 31 + (uint64_t)(value * scale));
}

JNIEXPORT jint JNICALL Java_Natives_element(JNIEnv* env, jclass self, jintArray array, jint index) {
  jint value = 0;
  (*env)->GetIntArrayRegion(env, array, index, 1, &value);
  return value;
}

JNIEXPORT jint JNICALL Java_Natives_callBack(JNIEnv* env, jobject self, jint value) {
  static jmethodID halve;
  if (!halve) halve = (*env)->GetMethodID(env, (*env)->GetObjectClass(env, self), "halve", "(I)I");
  return (*env)->CallIntMethod(env, self, halve, value);
}

#ifdef __x86_64__
__attribute__((target("popcnt")))
#endif
JNIEXPORT jlong JNICALL Java_SnippetCall_count(JNIEnv* env, jclass self, jlong bits) {
  return __builtin_popcountll((uint64_t)bits);
}
