#include <jni.h>
#include <stdint.h>

#define NATIVE(type, name) JNIEXPORT type JNICALL Java_NativeArguments_##name

NATIVE(jlong, words)(JNIEnv* env, jclass self, jbyte a, jchar b, jshort c, jint d, jlong e, jboolean f, jbyte g,
                     jchar h, jshort i, jint j, jlong k) {
  const jlong values[] = {a, b, c, d, e, f, g, h, i, j, k};
  uint64_t hash = 0;
  for (int n = 0; n < 11; n++) hash = hash * 31 + (uint64_t)values[n];
  return (jlong)hash;
}

// Each value has a weight of its own, so that two which change places show.
static jdouble weigh(const jdouble* values, int count) {
  jdouble sum = 0;
  for (int n = 0; n < count; n++) sum += values[n] * (n + 1);
  return sum;
}

NATIVE(jdouble, floats)(JNIEnv* env, jclass self, jfloat a, jdouble b, jfloat c, jdouble d, jfloat e, jdouble f,
                        jfloat g, jdouble h, jfloat i, jdouble j, jfloat k, jfloat l) {
  const jdouble values[] = {a, b, c, d, e, f, g, h, i, j, k, l};
  return weigh(values, 12);
}

NATIVE(jdouble, mixed)(JNIEnv* env, jobject self, jint a, jfloat b, jintArray c, jdouble d, jlong e, jstring f,
                       jfloat g, jbyte h, jdouble i, jobject j, jfloat k, jdouble l, jshort m, jfloat n, jdouble o,
                       jlong p, jfloat q, jintArray r) {
  jint element;
  (*env)->GetIntArrayRegion(env, c, 0, 1, &element);
  element += (*env)->GetIntField(env, self, (*env)->GetFieldID(env, (*env)->GetObjectClass(env, self), "field", "I"));
  (*env)->SetIntArrayRegion(env, r, 0, 1, &element);
  jint length = (*env)->GetStringLength(env, f);
  jint which = j == NULL ? 2 : (*env)->IsSameObject(env, j, self);
  const jdouble values[] = {a, b, d, (jdouble)e, length, g, h, i, which, k, l, m, n, o, (jdouble)p, q};
  return weigh(values, 16);
}

NATIVE(jboolean, toBoolean)(JNIEnv* env, jclass self, jint value) { return (jboolean)value; }
NATIVE(jbyte, toByte)(JNIEnv* env, jclass self, jint value) { return (jbyte)value; }
NATIVE(jchar, toChar)(JNIEnv* env, jclass self, jint value) { return (jchar)value; }
NATIVE(jshort, toShort)(JNIEnv* env, jclass self, jint value) { return (jshort)value; }
NATIVE(jfloat, toFloat)(JNIEnv* env, jclass self, jint value) { return (jfloat)value; }
NATIVE(jobject, choose)(JNIEnv* env, jclass self, jboolean first, jobject a, jobject b) { return first ? a : b; }

NATIVE(jintArray, squares)(JNIEnv* env, jclass self, jint count) {
  jintArray array = (*env)->NewIntArray(env, count);
  jint* elements = (*env)->GetIntArrayElements(env, array, NULL);
  for (jint n = 0; n < count; n++) elements[n] = n * n;
  (*env)->ReleaseIntArrayElements(env, array, elements, 0);
  return array;
}

NATIVE(jlong, callBack)(JNIEnv* env, jobject self, jint depth, jint divisor) {
  jmethodID back = (*env)->GetMethodID(env, (*env)->GetObjectClass(env, self), "back", "(IJFDI)J");
  return (*env)->CallLongMethod(env, self, back, depth, (jlong)1 << 40, 1.5F, 8.0, divisor);
}

NATIVE(void, raise)(JNIEnv* env, jclass self, jboolean really) {
  if (really) (*env)->ThrowNew(env, (*env)->FindClass(env, "java/lang/IllegalStateException"), "from C");
}
