#include <jni.h>
#include <string.h>

#define IS(name) (strcmp(mistake, name) == 0)

JNIEXPORT void Java_Mistakes_make(JNIEnv* env, jclass self, jstring name, jobject object, jintArray numbers) {
  const char* mistake = (*env)->GetStringUTFChars(env, name, NULL);
  jmethodID call = (*env)->GetStaticMethodID(env, self, "call", "(Ljava/lang/Object;)V");
  jfieldID wide = (*env)->GetFieldID(env, self, "wide", "J");
  jobject global = (*env)->NewGlobalRef(env, object);
  (*env)->DeleteGlobalRef(env, global);
  jint* elements = (*env)->GetIntArrayElements(env, numbers, NULL);
  elements[IS("overrun") ? 4 : 3] = 1;
  (*env)->ReleaseIntArrayElements(env, numbers, elements, 0);

  if (IS("deleted")) (*env)->CallStaticVoidMethod(env, self, call, global);
  if (IS("kind")) (*env)->DeleteGlobalRef(env, object);
  if (IS("class")) (*env)->GetFieldID(env, object, "wide", "J");
  if (IS("field")) (*env)->GetIntField(env, object, wide);
  if (IS("holder")) (*env)->GetLongField(env, name, wide);
  if (IS("static")) (*env)->GetIntField(env, object, (*env)->GetStaticFieldID(env, self, "counter", "I"));
  if (IS("method")) (*env)->CallVoidMethod(env, object, call, object);
  if (IS("string")) (*env)->GetStringLength(env, object);
  if (IS("elements")) (*env)->GetLongArrayElements(env, numbers, NULL);
  if (IS("twice")) (*env)->ReleaseIntArrayElements(env, numbers, elements, 0);
  if (IS("pending")) {
    (*env)->FindClass(env, "Missing");
    (*env)->GetArrayLength(env, numbers);
    (*env)->ExceptionClear(env);
  }
  void* direct = (*env)->GetPrimitiveArrayCritical(env, numbers, NULL);
  if (IS("critical")) (*env)->GetArrayLength(env, numbers);
  (*env)->ReleasePrimitiveArrayCritical(env, numbers, direct, 0);
  (*env)->CallStaticVoidMethod(env, self, call, object);
  if (IS("unchecked")) (*env)->GetArrayLength(env, numbers);
  (*env)->ReleaseStringUTFChars(env, name, mistake);
}
