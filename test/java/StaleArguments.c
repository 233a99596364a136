#include <jni.h>
#include <stdlib.h>

JNIEXPORT void JNICALL Java_StaleArguments_callNatively(JNIEnv* env, jclass type, jobject method,
                                                        jobjectArray arguments) {
  const jsize count = (*env)->GetArrayLength(env, arguments);
  jvalue* values = calloc(count + 1, sizeof(jvalue));
  if (values == NULL || (*env)->EnsureLocalCapacity(env, count) != JNI_OK) abort();
  for (jsize i = 0; i < count; i++) values[i].l = (*env)->GetObjectArrayElement(env, arguments, i);
  (*env)->CallStaticVoidMethodA(env, type, (*env)->FromReflectedMethod(env, method), values);
  free(values);
}
