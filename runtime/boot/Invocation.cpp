// JNI's invocation interface. A process has one VM, once.
#include <sys/single_threaded.h>

#include "runtime/boot/Boot.h"
#include "runtime/boot/Exit.h"
#include "runtime/bridge/Deferred.h"
#include "runtime/jni/Functions.h"
#include "runtime/jni/JavaVm.h"
#include "runtime/jvmti/Jvmti.h"
#include "vm/support/Membarrier.h"
#include "vm/support/Print.h"
#include "vm/threads/Threads.h"

namespace thresher {
namespace {

enum class Life : uint8_t { Unborn, Booting, Running, Over };
std::atomic<Life> life{Life::Unborn};

// The launcher loads the VM before it starts a second thread, and only until then is this quick.
[[gnu::constructor]] void registerForBarriers() {
  if (__libc_single_threaded == 0) return;
  registerFor(Barrier::Memory);
  registerFor(Barrier::Instructions);
}

jint getEnv(JavaVM* /*vm*/, void** env, jint version) {
  *env = nullptr;
  if (jvmti::isInterfaceVersion(version)) return jvmti::createEnvironment(env, version);
  Thread* thread = Thread::current();
  if (thread == nullptr) return JNI_EDETACHED;
  if (!isSupportedJniVersion(version)) return JNI_EVERSION;
  *env = envOf(*thread);
  return JNI_OK;
}

template <bool daemon>
jint attach(JavaVM* vm, void** env, void* rawArguments) {
  if (getEnv(vm, env, JNI_VERSION_10) == JNI_OK) return JNI_OK;
  if (life != Life::Running) return JNI_ERR;
  const auto* given = static_cast<const JavaVMAttachArgs*>(rawArguments);
  const JavaVMAttachArgs arguments =
      given != nullptr && isSupportedJniVersion(given->version) ? *given : JavaVMAttachArgs{};
  Thread& thread = attachThread(daemon);
  const bool hasObject = thread.mutator.callFromNative([&] {
    const bool isMade = createThreadObject(thread, decodeHandle(thread, arguments.group), arguments.name, daemon).ok();
    thread.takeException();
    return isMade;
  });
  if (!hasObject) {
    detachThread(thread);
    return JNI_ERR;
  }
  *env = envOf(thread);
  return JNI_OK;
}

jint detach(JavaVM* /*vm*/) {
  Thread* thread = Thread::current();
  if (thread == nullptr) return JNI_OK;
  if (thread->topFrame != nullptr) return JNI_ERR;
  detachThread(*thread);
  return JNI_OK;
}

jint destroy(JavaVM* vm) {
  if (life != Life::Running) return JNI_ERR;
  char name[] = "DestroyJavaVM";
  JavaVMAttachArgs arguments{JNI_VERSION_10, name, nullptr};
  void* env = nullptr;
  if (attach<false>(vm, &env, &arguments) != JNI_OK) return JNI_ERR;
  Thread& thread = threadOf(static_cast<JNIEnv*>(env));
  if (thread.topFrame != nullptr) return JNI_ERR;
  awaitOtherThreads(thread);
  thread.mutator.callFromNative([&] {
    thread.takeException();
    leavePending(deferred::Shutdown_shutdown.call(thread));
    thread.takeException();
    jvmti::announceDeath(thread);
  });
  life = Life::Over;
  detachThread(thread);
  endVm();
  return JNI_OK;
}

// What JNI 1.1 passed in place of JavaVMInitArgs. The launcher still asks through it for the main thread's stack size.
struct Jni11Arguments {
  jint version;
  char** properties;
  jint checkSource;
  jint nativeStackSize;
  jint javaStackSize;
};

constexpr JNIInvokeInterface_ invocationFunctions{
    .DestroyJavaVM = destroy,
    .AttachCurrentThread = attach<false>,
    .DetachCurrentThread = detach,
    .GetEnv = getEnv,
    .AttachCurrentThreadAsDaemon = attach<true>,
};

}  // namespace

JVM_EXPORT jint JNI_GetDefaultJavaVMInitArgs(void* rawArguments) {
  jint& version = *static_cast<jint*>(rawArguments);
  if (version != JNI_VERSION_1_1) return isKnownJniVersion(version) ? JNI_OK : JNI_ERR;
  version = JNI_VERSION_1_2;
  static_cast<Jni11Arguments*>(rawArguments)->javaStackSize = static_cast<jint>(settings.threadStackSize);
  return JNI_ERR;
}

JVM_EXPORT jint JNI_CreateJavaVM(JavaVM** vm, void** env, void* rawArguments) {
  const auto& arguments = *static_cast<const JavaVMInitArgs*>(rawArguments);
  if (!isKnownJniVersion(arguments.version) || arguments.version == JNI_VERSION_1_1) return JNI_EVERSION;
  if (Life before = Life::Unborn; !life.compare_exchange_strong(before, Life::Booting)) {
    return before == Life::Over ? JNI_ERR : JNI_EEXIST;
  }
  Refusal refusal = readOptions(arguments);
  if (!refusal) refusal = describeEnvironment();
  if (refusal) {
    printTo(stderr, "{}\n", *refusal);
    options = {};
    settings = {};
    life = Life::Unborn;
    return JNI_EINVAL;
  }
  javaVm.functions = &invocationFunctions;
  *env = envOf(boot());
  *vm = &javaVm;
  life = Life::Running;
  startServices(*Thread::current());
  return JNI_OK;
}

JVM_EXPORT jint JNI_GetCreatedJavaVMs(JavaVM** vms, jsize room, jsize* count) {
  const bool exists = life == Life::Running;
  if (exists && room > 0) *vms = &javaVm;
  if (count != nullptr) *count = exists ? 1 : 0;
  return JNI_OK;
}

}  // namespace thresher
