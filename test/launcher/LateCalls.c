#include <jni.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static atomic_int calls;

// One call may be under way already.
static void countLateCalls(void) {
  const int before = calls;
  usleep(100000);
  puts(calls - before <= 1 ? "stopped" : "still running");
}

__attribute__((constructor)) static void registerDestructor(void) { atexit(countLateCalls); }

JNIEXPORT void JNICALL Java_LateCalls_use(JNIEnv* env, jclass type) { calls++; }

JNIEXPORT void JNICALL Java_LateCalls_exit(JNIEnv* env, jclass type, jint status) {
  // This one is newer than any hook of the VM's.
  atexit(countLateCalls);
  exit(status);
}
