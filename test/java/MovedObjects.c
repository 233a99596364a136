#include <jvmti.h>

enum { count = 300 };
static jweak weakHandles[count];
static jvmtiEnv* tags;

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM* vm, void* reserved) {
  const jvmtiCapabilities wanted = {.can_tag_objects = 1};
  (*vm)->GetEnv(vm, (void**)&tags, JVMTI_VERSION_11);
  (*tags)->AddCapabilities(tags, &wanted);
  return JNI_VERSION_1_8;
}

JNIEXPORT void JNICALL Java_MovedObjects_remember(JNIEnv* env, jclass type, jint index, jobject weakly,
                                                  jobject tagged) {
  weakHandles[index] = (*env)->NewWeakGlobalRef(env, weakly);
  (*tags)->SetTag(tags, tagged, index + 1);
}

JNIEXPORT jboolean JNICALL Java_MovedObjects_recalls(JNIEnv* env, jclass type, jint index, jobject weakly,
                                                     jobject tagged) {
  jlong tag = 0;
  (*tags)->GetTag(tags, tagged, &tag);
  return tag == index + 1 && (*env)->IsSameObject(env, weakHandles[index], weakly);
}

JNIEXPORT jint JNICALL Java_MovedObjects_sumOfChars(JNIEnv* env, jclass type, jstring text) {
  const jsize length = (*env)->GetStringLength(env, text);
  const jchar* chars = (*env)->GetStringCritical(env, text, NULL);
  jint sum = 0;
  for (jsize i = 0; i < length; i++) sum += chars[i];
  (*env)->ReleaseStringCritical(env, text, chars);
  return sum;
}
