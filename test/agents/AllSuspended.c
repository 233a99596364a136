#include <jvmti.h>

#ifdef JNI_VERSION_21
static jvmtiEnv* env;

JNIEXPORT jint Agent_OnLoad(JavaVM* vm, char* options, void* reserved) {
  (*vm)->GetEnv(vm, (void**)&env, JVMTI_VERSION_21);
  const jvmtiCapabilities wanted = {.can_suspend = 1, .can_support_virtual_threads = 1};
  return (*env)->AddCapabilities(env, &wanted) == JVMTI_ERROR_NONE ? JNI_OK : JNI_ERR;
}

JNIEXPORT void Java_AllSuspended_suspendAll(JNIEnv* jni, jclass type, jboolean suspends) {
  (suspends ? (*env)->SuspendAllVirtualThreads : (*env)->ResumeAllVirtualThreads)(env, 0, NULL);
}

JNIEXPORT jint Java_AllSuspended_resume(JNIEnv* jni, jclass type, jthread thread) {
  return (*env)->ResumeThread(env, thread);
}
#endif
