// The beans for the run time, class loading and compilation.
#include "runtime/management/Management.h"

#include <unistd.h>

#include "runtime/bridge/Bridge.h"
#include "runtime/bridge/Builtin.h"
#include "runtime/bridge/Deferred.h"
#include "runtime/management/BootTime.h"
#include "shark/driver/Shark.h"
#include "vm/support/Clock.h"
#include "vm/support/Log.h"
#include "vm/support/Settings.h"

namespace thresher {
namespace {

constexpr jint interfaceVersion = 0x20030000;

jlong getVersion(JNIEnv* /*env*/) { return interfaceVersion; }

// What has no builtin ends up here.
jlong unsupported(JNIEnv* env) {
  const VmEntry inVm(env);
  Thread& thread = threadOf(env);
  leavePending(thread.raise(Error::UnsupportedOperation, "Thresher does not implement {}",
                            thread.topFrame->code->method->qualifiedName()));
  return 0;
}

Result<void> announceSupport(Thread& thread) {
  using namespace deferred;
  for (DeferredField* feature :
       {&Supports_compilationTime, &Supports_ownCpuTime, &Supports_othersCpuTime, &Supports_contention,
        &Supports_monitors, &Supports_synchronizers, &Supports_allocation, &Supports_commands}) {
    TRY(feature->set(thread, nullptr, true));
  }
  return {};
}

int32_t processId(Thread& /*thread*/) { return getpid(); }
int64_t startTime(Thread& /*thread*/) { return bootTime.wallMillis; }
int64_t uptime(Thread& /*thread*/) { return monotonicMillis() - bootTime.monotonicMillis; }

int64_t loadedClasses(Thread& /*thread*/) { return classCounts().loaded; }
int64_t unloadedClasses(Thread& /*thread*/) { return classCounts().unloaded; }
int64_t compilationTime(Thread& /*thread*/) { return shark::compilationMillis(); }

bool isVerboseClass(Thread& /*thread*/) { return isLoggedToStandardOutput(Topic::ClassLoad); }
bool isVerboseGc(Thread& /*thread*/) { return isLoggedToStandardOutput(Topic::Gc); }
void logClasses(Thread& /*thread*/, bool on) { setVerboseClass(on); }
void logCollections(Thread& /*thread*/, Object* /*bean*/, bool on) { setVerboseGc(on); }

}  // namespace

void addManagementBuiltins() {
  constexpr std::string_view vm = "sun/management/VMManagementImpl";
  builtin<announceSupport>(vm, "initOptionalSupportFields");
  builtin<processId>(vm, "getProcessId");
  builtin<startTime>(vm, "getStartupTime");
  builtin<uptime>(vm, "getUptime0");
  builtin<loadedClasses>(vm, "getTotalClassCount");
  builtin<unloadedClasses>(vm, "getUnloadedClassCount");
  builtin<compilationTime>(vm, "getTotalCompileTime");
  builtin<isVerboseClass>(vm, "getVerboseClass");
  builtin<isVerboseGc>(vm, "getVerboseGC");
  builtin<logClasses>("sun/management/ClassLoadingImpl", "setVerboseClass");
  builtin<logCollections>("sun/management/MemoryImpl", "setVerboseGC");
  management::addMemoryBuiltins();
  management::addNotificationBuiltins();
  management::addThreadBuiltins();
  management::addAllocationBuiltins();
  management::addFlagBuiltins();
}

// Of the whole table only the place of GetVersion is relied on.
JVM_EXPORT const void* JVM_GetManagement(jint /*version*/) {
  static const auto table = [] {
    std::array<jlong (*)(JNIEnv*), 64> functions{};
    functions.fill(unsupported);
    functions[2] = getVersion;
    return functions;
  }();
  return table.data();
}

}  // namespace thresher
