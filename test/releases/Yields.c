#include <jni.h>
#include <stddef.h>

JNIEXPORT jint Java_Yields_callBack(JNIEnv* env, jclass type, jobject task) {
  jmethodID run = (*env)->GetMethodID(env, (*env)->GetObjectClass(env, task), "run", "()V");
  (*env)->CallVoidMethod(env, task, run);
  return 7;
}

// Libraries keep the JNIEnv of each OS thread, whichever virtual thread first brought it.
JNIEXPORT jstring Java_Yields_throughKeptEnv(JNIEnv* env, jclass type, jobject object) {
  static _Thread_local JNIEnv* kept = NULL;
  if (kept == NULL) kept = env;
  jmethodID toString =
      (*kept)->GetMethodID(kept, (*kept)->GetObjectClass(kept, object), "toString", "()Ljava/lang/String;");
  return (*kept)->CallObjectMethod(kept, object, toString);
}
