#include <jni.h>
#include <pthread.h>
#include <signal.h>
#include <time.h>
#include <ucontext.h>

JNIEXPORT jboolean JNICALL Java_UndisturbedNatives_sleepsWhole(JNIEnv* env, jclass type, jboolean blocksSignals) {
  const struct timespec time = {0, 2000000};
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, blocksSignals ? &all : NULL, &before);
  const int status = nanosleep(&time, NULL);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  return status == 0;
}

JNIEXPORT jboolean JNICALL Java_UndisturbedNatives_leavesSignalsAlone(JNIEnv* env, jclass type) {
  struct sigaction power;
  struct sigaction time;
  sigaction(SIGPWR, NULL, &power);
  sigaction(SIGXCPU, NULL, &time);
  return power.sa_handler == SIG_DFL && time.sa_handler == SIG_DFL;
}

static struct {
  JNIEnv* env;
  jintArray source;
  jint sum;
} task;

// Its arrays are large enough to start collections on this very stack.
static void sumCopies(void) {
  JNIEnv* env = task.env;
  jint value = 0;
  for (jsize i = 0; i < 4; i++) {
    jintArray copy = (*env)->NewIntArray(env, 200000);
    (*env)->GetIntArrayRegion(env, task.source, i, 1, &value);
    (*env)->SetIntArrayRegion(env, copy, 0, 1, &value);
    (*env)->GetIntArrayRegion(env, copy, 0, 1, &value);
    (*env)->DeleteLocalRef(env, copy);
    task.sum += value;
  }
}

JNIEXPORT jint JNICALL Java_UndisturbedNatives_sumOnAnotherStack(JNIEnv* env, jclass type, jintArray source) {
  static char stack[1 << 19];
  ucontext_t home;
  ucontext_t away;
  task.env = env;
  task.source = source;
  task.sum = 0;
  getcontext(&away);
  away.uc_stack.ss_sp = stack;
  away.uc_stack.ss_size = sizeof stack;
  away.uc_link = &home;
  makecontext(&away, sumCopies, 0);
  swapcontext(&home, &away);
  return task.sum;
}

// It always deletes the older of two references, and now and then pushes a frame.
JNIEXPORT jboolean JNICALL Java_UndisturbedNatives_reusesLocalReferences(JNIEnv* env, jclass type, jobject object) {
  jobject current = (*env)->NewLocalRef(env, object);
  jobject lowest = current;
  int returns = 0;
  for (int round = 0; round < 10000; round++) {
    jobject next = (*env)->NewLocalRef(env, current);
    (*env)->DeleteLocalRef(env, current);
    current = next;
    returns += current == lowest;
    if (round % 7 != 0 || (*env)->PushLocalFrame(env, 2) != JNI_OK) continue;
    jobject first = (*env)->NewLocalRef(env, type);
    (*env)->NewLocalRef(env, type);
    (*env)->DeleteLocalRef(env, first);
    (*env)->PopLocalFrame(env, NULL);
  }
  return returns > 10 && (*env)->IsSameObject(env, current, object);
}
