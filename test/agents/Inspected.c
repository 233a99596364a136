// A native agent: events, stacks, monitors, tags and a walk of the heap.
#include <jvmti.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

static jvmtiEnv* env;
static atomic_int contentions;

static void onContention(jvmtiEnv* jvmti, JNIEnv* jni, jthread thread, jobject object) {
  jvmtiThreadInfo info;
  (*jvmti)->GetThreadInfo(jvmti, thread, &info);
  if (strcmp(info.name, "blocked") == 0) contentions++;
}

static void onPrepare(jvmtiEnv* jvmti, JNIEnv* jni, jthread thread, jclass type) {
  char* name;
  (*jvmti)->GetClassSignature(jvmti, type, &name, NULL);
  if (strstr(name, "Inspected") != NULL) printf("prepared %s\n", name);
}

static void onDeath(jvmtiEnv* jvmti, JNIEnv* jni) { puts("death"); }

JNIEXPORT jint Agent_OnLoad(JavaVM* vm, char* options, void* reserved) {
  if (options != NULL) return JNI_ERR;
  (*vm)->GetEnv(vm, (void**)&env, JVMTI_VERSION_11);
  printf("without the capability: %d\n",
         (*env)->SetEventNotificationMode(env, JVMTI_ENABLE, JVMTI_EVENT_MONITOR_CONTENDED_ENTER, NULL));
  const jvmtiCapabilities wanted = {.can_tag_objects = 1,
                                    .can_generate_monitor_events = 1,
                                    .can_get_owned_monitor_info = 1,
                                    .can_get_current_contended_monitor = 1};
  (*env)->AddCapabilities(env, &wanted);
  const jvmtiEventCallbacks callbacks = {
      .MonitorContendedEnter = onContention, .ClassPrepare = onPrepare, .VMDeath = onDeath};
  (*env)->SetEventCallbacks(env, &callbacks, sizeof callbacks);
  const jvmtiEvent events[] = {JVMTI_EVENT_MONITOR_CONTENDED_ENTER, JVMTI_EVENT_CLASS_PREPARE, JVMTI_EVENT_VM_DEATH};
  for (size_t i = 0; i < sizeof events / sizeof *events; i++)
    (*env)->SetEventNotificationMode(env, JVMTI_ENABLE, events[i], NULL);
  return JNI_OK;
}

JNIEXPORT jint Java_Inspected_countEvents(JNIEnv* jni, jclass self) { return contentions; }

JNIEXPORT void Java_Inspected_describeThread(JNIEnv* jni, jclass self, jthread thread) {
  jint state, count, ownedCount;
  jvmtiFrameInfo frames[4];
  jobject awaited, *owned;
  jlong tag;
  char* name;
  (*env)->GetThreadState(env, thread, &state);
  (*env)->GetStackTrace(env, thread, 0, 4, frames, &count);
  (*env)->GetMethodName(env, frames[0].method, &name, NULL, NULL);
  (*env)->GetOwnedMonitorInfo(env, thread, &ownedCount, &owned);
  (*env)->GetCurrentContendedMonitor(env, thread, &awaited);
  (*env)->GetTag(env, owned[0], &tag);
  printf("state %x, %d frame in %s, owns %d with tag %d, awaits %d\n", state, count, name, ownedCount, (int)tag,
         awaited != NULL);
}

static jint countReference(jvmtiHeapReferenceKind kind, const jvmtiHeapReferenceInfo* info, jlong classTag,
                           jlong referrerClassTag, jlong size, jlong* tag, jlong* referrerTag, jint length,
                           void* count) {
  if (kind == JVMTI_HEAP_REFERENCE_FIELD) ++*(int*)count;
  return JVMTI_VISIT_OBJECTS;
}

static jint countObject(jlong classTag, jlong size, jlong* tag, jint length, void* count) {
  ++*(int*)count;
  return 0;
}

JNIEXPORT void Java_Inspected_describeHeap(JNIEnv* jni, jclass self, jclass type, jobject tagged) {
  int references = 0, objects = 0, withTags = 0;
  const jvmtiHeapCallbacks callbacks = {.heap_reference_callback = countReference,
                                        .heap_iteration_callback = countObject};
  (*env)->SetTag(env, tagged, 42);
  (*env)->FollowReferences(env, 0, type, NULL, &callbacks, &references);
  (*env)->IterateThroughHeap(env, 0, type, &callbacks, &objects);
  (*env)->IterateThroughHeap(env, JVMTI_HEAP_FILTER_UNTAGGED, NULL, &callbacks, &withTags);
  printf("%d references, %d objects, %d tagged\n", references, objects, withTags);
}
