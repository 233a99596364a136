// A C program with a VM inside. It is linked with whichever libjvm.so is under test.
#include <jni.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>

static JavaVM* vm;
static volatile sig_atomic_t handled;

static void handle(int signal) { handled++; }

static void* callJava(void* property) {
  JNIEnv* env;
  (*vm)->AttachCurrentThread(vm, (void**)&env, NULL);
  jclass system = (*env)->FindClass(env, "java/lang/System");
  jmethodID get = (*env)->GetStaticMethodID(env, system, "getProperty", "(Ljava/lang/String;)Ljava/lang/String;");
  jstring value = (*env)->CallStaticObjectMethod(env, system, get, (*env)->NewStringUTF(env, property));
  printf("%s=%s\n", (char*)property, (*env)->GetStringUTFChars(env, value, NULL));
  printf("found %d\n", (*env)->FindClass(env, "Hello") != NULL);
  (*env)->CallStaticVoidMethod(env, system, (*env)->GetStaticMethodID(env, system, "gc", "()V"));
  printf("detached %d\n", (*vm)->DetachCurrentThread(vm));
  return NULL;
}

static jsize countVms(void) {
  JavaVM* found;
  jsize count;
  JNI_GetCreatedJavaVMs(&found, 1, &count);
  return count;
}

int main(void) {
  JavaVMOption options[] = {{"-Djava.class.path=.", NULL}, {"-Dhost=C", NULL}, {"-Xunheard-of", NULL}};
  JavaVMInitArgs arguments = {JNI_VERSION_10, 3, options, JNI_TRUE};
  JNIEnv* env;
  JavaVM* second;
  const int hostSignals[] = {SIGPIPE, SIGXFSZ, SIGBUS, SIGXCPU};
  const struct sigaction action = {.sa_handler = handle};
  for (int i = 0; i < 4; i++) sigaction(hostSignals[i], &action, NULL);
  printf("before %d\n", countVms());
  printf("created %d\n", JNI_CreateJavaVM(&vm, (void**)&env, &arguments));
  printf("again %d\n", JNI_CreateJavaVM(&second, (void**)&env, &arguments));

  for (int i = 0; i < 4; i++) raise(hostSignals[i]);
  printf("handled %d\n", handled);

  pthread_t thread;
  pthread_create(&thread, NULL, callJava, "host");
  pthread_join(thread, NULL);
  callJava("java.class.path");
  printf("destroyed %d\n", (*vm)->DestroyJavaVM(vm));
  printf("after %d\n", countVms());
  return 0;
}
