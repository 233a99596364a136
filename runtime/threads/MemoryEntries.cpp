// The JVM_* entries about references and the collector.
#include <algorithm>

#include "runtime/bridge/Bridge.h"
#include "runtime/options/Options.h"
#include "vm/heap/Heap.h"
#include "vm/heap/References.h"
#include "vm/heap/Statistics.h"
#include "vm/objects/Library.h"
#include "vm/support/Clock.h"
#include "vm/support/Settings.h"
#include "vm/threads/Threads.h"

namespace thresher {
namespace {

Object* referentOf(JNIEnv* env, jobject reference) {
  return library::Reference_referent.get(*objectOf(env, reference));
}

}  // namespace

JVM_EXPORT jobject JVM_GetAndClearReferencePendingList(JNIEnv* env) {
  const VmEntry inVm(env);
  return local(env, heap::takePendingReferences());
}

JVM_EXPORT jboolean JVM_HasReferencePendingList(JNIEnv* /*env*/) { return heap::hasPendingReferences(); }

JVM_EXPORT void JVM_WaitForReferencePendingList(JNIEnv* env) {
  const VmEntry inVm(env);
  blockThread(threadOf(env), [] { heap::awaitPendingReferences(); });
}

JVM_EXPORT jobject JVM_ReferenceGet(JNIEnv* env, jobject self) {
  const VmEntry inVm(env);
  return local(env, referentOf(env, self));
}

JVM_EXPORT jboolean JVM_ReferenceRefersTo(JNIEnv* env, jobject self, jobject object) {
  const VmEntry inVm(env);
  return referentOf(env, self) == objectOf(env, object);
}

JVM_EXPORT jboolean JVM_PhantomReferenceRefersTo(JNIEnv* env, jobject self, jobject object) {
  const VmEntry inVm(env);
  return JVM_ReferenceRefersTo(env, self, object);
}

JVM_EXPORT void JVM_ReferenceClear(JNIEnv* env, jobject self) {
  const VmEntry inVm(env);
  library::Reference_referent.set(*objectOf(env, self), nullptr);
}

JVM_EXPORT jboolean JVM_IsFinalizationEnabled() { return settings.finalization; }
// For Flight Recorder's statistics.
JVM_EXPORT void JVM_ReportFinalizationComplete() {}

JVM_EXPORT void JVM_GC() {
  if (!options.disableExplicitGc) heap::collect();
}

JVM_EXPORT jlong JVM_MaxObjectInspectionAge() {
  const heap::Statistics figures = heap::statistics();
  const int64_t last = std::max(figures.creationNanos, figures.of(heap::Scope::Whole).last.startNanos);
  return (monotonicNanos() - last) / nanosPerMilli;
}

JVM_EXPORT jlong JVM_TotalMemory() { return heap::statistics().now.committed; }

JVM_EXPORT jlong JVM_FreeMemory() {
  const heap::Usage now = heap::statistics().now;
  return now.committed - now.used();
}

JVM_EXPORT jlong JVM_MaxMemory() { return settings.maxHeapSize; }

}  // namespace thresher
