#include <jni.h>
#include <pthread.h>
#include <string.h>

#define NATIVE(name, ...) JNIEXPORT void Java_JniFunctions_##name(JNIEnv* env, jclass type, __VA_ARGS__)
#define J(function, ...) (*env)->function(env __VA_OPT__(, ) __VA_ARGS__)

static JavaVM* vm;
static jclass self;

// Reports a pending exception in place of the value.
static void note(JNIEnv* env, const char* what, jobject value) {
  jthrowable thrown = J(ExceptionOccurred);
  J(ExceptionClear);
  jmethodID method = J(GetStaticMethodID, self, "note", "(Ljava/lang/String;Ljava/lang/Object;)V");
  J(CallStaticVoidMethod, self, method, J(NewStringUTF, what), thrown != NULL ? thrown : value);
}

static void number(JNIEnv* env, const char* what, jlong value) {
  if (J(ExceptionCheck)) return note(env, what, NULL);
  jmethodID method = J(GetStaticMethodID, self, "note", "(Ljava/lang/String;J)V");
  J(CallStaticVoidMethod, self, method, J(NewStringUTF, what), value);
}

JNIEXPORT jint JNI_OnLoad(JavaVM* loader, void* unused) {
  JNIEnv* env;
  vm = loader;
  (*vm)->GetEnv(vm, (void**)&env, JNI_VERSION_10);
  self = J(NewGlobalRef, J(FindClass, "JniFunctions"));
  return JNI_VERSION_10;
}

NATIVE(calls, jobject object) {
  jclass base = J(FindClass, "JniFunctions$Base");
  jmethodID who = J(GetMethodID, base, "who", "(BCFJZ)Ljava/lang/String;");
  const jvalue values[] = {{.b = -2}, {.c = 'y'}, {.f = 2.5f}, {.j = -7}, {.z = JNI_FALSE}};
  note(env, "virtual", J(CallObjectMethod, object, who, -1, 'x', 1.5f, (jlong)1 << 40, JNI_TRUE));
  note(env, "nonvirtual", J(CallNonvirtualObjectMethodA, object, base, who, values));
  note(env, "null receiver", J(CallObjectMethodA, NULL, who, values));
  note(env, "default", J(CallObjectMethod, object, J(GetMethodID, base, "name", "()Ljava/lang/String;")));
  jclass builder = J(FindClass, "java/lang/StringBuilder");
  note(env, "new",
       J(NewObject, builder, J(GetMethodID, builder, "<init>", "(Ljava/lang/String;)V"), J(NewStringUTF, "built")));
  note(env, "abstract", J(AllocObject, J(FindClass, "java/lang/Number")));
  number(env, "throw", J(ThrowNew, J(FindClass, "java/io/IOException"), NULL));
}

NATIVE(members, jclass derived, jobject method, jobject field) {
  note(env, "no class", J(FindClass, "no/Such"));
  note(env, "array class", J(FindClass, "[[Ljava/lang/String;"));
  number(env, "no method", J(GetMethodID, derived, "who", "()V") != NULL);
  number(env, "no field", J(GetFieldID, derived, "never interned", "J") != NULL);
  number(env, "not static", J(GetStaticFieldID, derived, "wide", "J") != NULL);
  note(env, "super", J(GetSuperclass, derived));
  note(env, "of an interface", J(GetSuperclass, J(FindClass, "java/util/List")));
  number(env, "assignable", J(IsAssignableFrom, derived, J(FindClass, "JniFunctions$Named")));
  note(env, "module", J(GetModule, J(GetObjectClass, method)));
  note(env, "method", J(ToReflectedMethod, derived, J(FromReflectedMethod, method), JNI_FALSE));

  jfieldID wide = J(FromReflectedField, field);
  jobject object = J(AllocObject, derived);
  J(SetLongField, object, wide, J(GetLongField, object, wide) - 5);
  number(env, "field", J(GetLongField, object, J(GetFieldID, derived, "wide", "J")));
  jfieldID shared = J(GetStaticFieldID, derived, "shared", "D");
  number(env, "static", (jlong)(J(GetStaticDoubleField, derived, shared) * 10));
  number(env, "hiding", J(GetStaticIntField, derived, J(GetStaticFieldID, derived, "VERSION", "I")));
  number(env, "inherited initialiser", J(GetStaticMethodID, derived, "<clinit>", "()V") != NULL);
  note(env, "reflected", J(ToReflectedField, derived, shared, JNI_TRUE));
}

NATIVE(references, jobject object) {
  J(PushLocalFrame, 4);
  J(PushLocalFrame, 4);
  for (int i = 0; i < 1000; i++) J(DeleteLocalRef, J(NewLocalRef, object));
  jobject inner = J(PopLocalFrame, J(NewStringUTF, "inner"));
  note(env, "popped", J(PopLocalFrame, inner));
  // A slot that an inner frame frees is used again.
  jobject current = J(NewLocalRef, object);
  jobject earlier = NULL;
  int recurs = 0;
  for (int i = 0; i < 1000; i++) {
    J(PushLocalFrame, 1);
    jobject next = J(NewLocalRef, current);
    J(DeleteLocalRef, current);
    current = J(PopLocalFrame, next);
    recurs |= current == earlier;
    if (i == 500) earlier = current;
  }
  number(env, "reused", recurs && J(IsSameObject, current, object));
  jobject global = J(NewGlobalRef, object);
  jweak weak = J(NewWeakGlobalRef, object);
  number(env, "kinds",
         100 * J(GetObjectRefType, object) + 10 * J(GetObjectRefType, global) + J(GetObjectRefType, weak));
  number(env, "same", J(IsSameObject, global, weak));
  J(DeleteGlobalRef, global);
  J(DeleteWeakGlobalRef, weak);
  number(env, "not locked", J(MonitorExit, object));
}

NATIVE(arrays, jintArray numbers, jobjectArray names) {
  jint* elements = J(GetIntArrayElements, numbers, NULL);
  elements[0] = 10;
  J(ReleaseIntArrayElements, numbers, elements, JNI_COMMIT);
  elements[1] = 20;
  J(ReleaseIntArrayElements, numbers, elements, JNI_ABORT);
  elements = J(GetPrimitiveArrayCritical, numbers, NULL);
  elements[2] = 30;
  J(ReleasePrimitiveArrayCritical, numbers, elements, 0);
  jint region[2];
  J(GetIntArrayRegion, numbers, 2, 2, region);
  note(env, "past the end", NULL);
  J(GetIntArrayRegion, numbers, 1, 0x7FFFFFFF, region);
  note(env, "overflowing", NULL);
  J(SetObjectArrayElement, names, 0, numbers);
  note(env, "wrong type", NULL);
  note(env, "bad index", J(GetObjectArrayElement, names, 1));
  note(env, "negative", J(NewLongArray, -1));
  note(env, "filled", J(GetObjectArrayElement, J(NewObjectArray, 3, J(GetObjectClass, type), type), 2));
}

NATIVE(strings, jstring text) {
  const char* bytes = J(GetStringUTFChars, text, NULL);
  number(env, "bytes", J(GetStringUTFLength, text) * 100 + strlen(bytes));
  jstring copy = J(NewStringUTF, bytes);
  J(ReleaseStringUTFChars, text, bytes);
  const jchar* chars = J(GetStringChars, copy, NULL);
  for (int i = 0; i < J(GetStringLength, copy); i++) number(env, "char", chars[i]);
  note(env, "from chars", J(NewString, chars, 1));
  J(ReleaseStringChars, copy, chars);
  char part[16];
  J(GetStringUTFRegion, text, 1, 3, part);
  number(env, "region", strlen(part));
  J(GetStringUTFRegion, text, 5, 2, part);
  note(env, "bad region", NULL);
}

NATIVE(buffers, jobject direct, jobject onHeap) {
  char* address = J(GetDirectBufferAddress, direct);
  number(env, "direct", J(GetDirectBufferCapacity, direct) * 10 + *address);
  number(env, "on the heap", J(GetDirectBufferCapacity, onHeap) + (J(GetDirectBufferAddress, onHeap) != NULL));
  note(env, "wrapped", J(NewDirectByteBuffer, address, 3));
}

static void* attached(void* lock) {
  JNIEnv* env;
  const jint before = (*vm)->GetEnv(vm, (void**)&env, JNI_VERSION_10);
  JavaVMAttachArgs arguments = {JNI_VERSION_10, "visitor", NULL};
  (*vm)->AttachCurrentThread(vm, (void**)&env, &arguments);
  number(env, "before attaching", before);
  jclass thread = J(FindClass, "java/lang/Thread");
  jobject self =
      J(CallStaticObjectMethod, thread, J(GetStaticMethodID, thread, "currentThread", "()Ljava/lang/Thread;"));
  note(env, "attached", J(CallObjectMethod, self, J(GetMethodID, thread, "getName", "()Ljava/lang/String;")));
  note(env, "in", J(CallObjectMethod, self, J(GetMethodID, thread, "getThreadGroup", "()Ljava/lang/ThreadGroup;")));
  note(env, "as", J(CallObjectMethod, self, J(GetMethodID, thread, "getState", "()Ljava/lang/Thread$State;")));
  note(env, "system loader", J(FindClass, "JniFunctions$Base"));
  J(MonitorEnter, lock);
  (*vm)->DetachCurrentThread(vm);
  return NULL;
}

NATIVE(attach, jobject lock) {
  pthread_t thread;
  pthread_create(&thread, NULL, attached, J(NewGlobalRef, lock));
  pthread_join(thread, NULL);
  number(env, "detaching inside Java", (*vm)->DetachCurrentThread(vm));
}

static jint answer(JNIEnv* env, jclass type) { return 42; }

NATIVE(register, jboolean really) {
  const JNINativeMethod methods[] = {{"registered", "()I", (void*)answer}, {"main", "([Ljava/lang/String;)V", NULL}};
  number(env, "status", really ? J(RegisterNatives, type, methods, 2) : J(UnregisterNatives, type));
}
