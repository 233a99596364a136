#include "runtime/boot/Boot.h"

#include <unistd.h>

#include <chrono>
#include <cstdlib>

#include "runtime/attach/Attach.h"
#include "runtime/boot/Crash.h"
#include "runtime/boot/Exit.h"
#include "runtime/boot/OutOfMemory.h"
#include "runtime/boot/Signals.h"
#include "runtime/bridge/Deferred.h"
#include "runtime/commands/Commands.h"
#include "runtime/foreign/Linker.h"
#include "runtime/invoke/MethodHandleNatives.h"
#include "runtime/jni/Functions.h"
#include "runtime/jvmti/Jvmti.h"
#include "runtime/management/BootTime.h"
#include "runtime/management/Management.h"
#include "runtime/management/ManagementAgent.h"
#include "runtime/natives/Natives.h"
#include "runtime/options/Table.h"
#include "runtime/profiler/Profiler.h"
#include "runtime/recorder/Recorder.h"
#include "runtime/reflection/Reflection.h"
#include "runtime/snippets/SnippetBuiltins.h"
#include "runtime/stacks/Stacks.h"
#include "runtime/threads/ThreadBuiltins.h"
#include "shark/driver/Shark.h"
#include "vm/allocation/Strings.h"
#include "vm/boehm/BoehmCollector.h"
#include "vm/generational/Generational.h"
#include "vm/heap/Heap.h"
#include "vm/library/DaemonThreads.h"
#include "vm/library/Exceptions.h"
#include "vm/linking/Initialization.h"
#include "vm/loading/BootPath.h"
#include "vm/loading/Loading.h"
#include "vm/objects/Library.h"
#include "vm/objects/Observer.h"
#include "vm/support/Malloc.h"
#include "vm/support/Pages.h"
#include "vm/support/Print.h"
#include "vm/threads/Threads.h"
#include "vm/threads/Waiting.h"
#include "zero/Zero.h"

namespace thresher {
namespace {

constexpr int32_t normalPriority = 5;

Handle mainGroup = nullptr;

template <class Clock>
int64_t millisOf() {
  return std::chrono::duration_cast<std::chrono::milliseconds>(Clock::now().time_since_epoch()).count();
}

Result<void> initializeClasses(Thread& thread, std::initializer_list<Class*> classes) {
  for (Class* type : classes) TRY(initializeClass(thread, *type));
  return {};
}

// The class's initialiser leaves zeros for the VM to overwrite. Unsafe puts unaligned values together from aligned
// ones unless it is told that it need not, and the VM's plain accesses work at any address.
Result<void> describeMachine(Thread& thread) {
  using namespace deferred;
  TRY(Unsafe_addressSize.set(thread, nullptr, int32_t{sizeof(void*)}));
  TRY(Unsafe_pageSize.set(thread, nullptr, static_cast<int32_t>(pageSize())));
  TRY(Unsafe_bigEndian.set(thread, nullptr, std::endian::native == std::endian::big));
  return Unsafe_unalignedAccess.set(thread, nullptr, true);
}

Result<void> constructThread(Thread& thread, Object* group, const char* name, bool daemon) {
  Object* object = TRY(allocateInstance(thread, *library::Thread_class));
  // A temporary FieldHolder, which the constructor replaces.
  if (Class* holder = library::FieldHolder_class)
    library::Thread_holder.set(*object, TRY(allocateInstance(thread, *holder)));
  // The constructor may copy these from the current thread, which is the very object that it constructs.
  library::Thread_priority.set(*object, normalPriority);
  library::Thread_daemon.set(*object, daemon);
  adoptThreadObject(thread, *object);
  Object* const noTask = nullptr;
  TRY(name == nullptr ? call(thread, *library::Thread_createUnnamed, object, group, noTask)
                      : call(thread, *library::Thread_createNamed, object, group, TRY(newString(thread, name))));
  library::Thread_daemon.set(*object, daemon);
  setStatus(thread, ThreadStatus::Runnable);
  return {};
}

// System.initPhase1 adds it to its group.
Result<void> createMainThread(Thread& thread) {
  Object* system = TRY(allocateInstance(thread, *library::ThreadGroup_class));
  TRY(call(thread, *library::ThreadGroup_createSystem, system));
  Object* group = TRY(allocateInstance(thread, *library::ThreadGroup_class));
  TRY(call(thread, *library::ThreadGroup_createChild, group, system, TRY(newString(thread, "main"))));
  mainGroup = newGlobalHandle(group);
  return constructThread(thread, group, "main", false);
}

Result<void> startTools(Thread& thread) {
  TRY(recorder::startAsOptionsSay(thread));
  if (wantsManagementAgent()) TRY(startManagementAgent(thread));
  return {};
}

Result<void> startLibrary(Thread& thread) {
  using namespace library;
  TRY(bootstrapClasses(thread));
  for (const KnownClass& known : knownClasses()) TRY(linkClass(thread, **known.place));
  TRY(initializeClass(thread, *String_class));
  TRY(deferred::String_compact.set(thread, nullptr, settings.compactStrings));
  TRY(describeMachine(thread));
  TRY(initializeClasses(thread, {System_class, Class_class, ThreadGroup_class, Thread_class}));
  TRY(createMainThread(thread));
  TRY(initializeClasses(thread, {Module_class, ReflectMethod_class, Finalizer_class}));
  jvmti::announceEarlyStart(thread);
  TRY(call(thread, *System_initPhase1));
  TRY(initializeClass(thread, *Throwable_class));
  TRY(prepareErrors(thread));
  TRY(startSignalDispatcher(thread));
  TRY(initializeClasses(thread, {MethodHandle_class, MemberName_class, MethodHandleNatives_class}));
  // On failure the library has already printed what is wrong with the modules.
  if (TRY(call<int32_t>(thread, *System_initPhase2, false, false)) != 0) std::exit(1);
  jvmti::announceStart(thread);
  return call(thread, *System_initPhase3);
}

}  // namespace

Result<void> createThreadObject(Thread& thread, Object* group, const char* name, bool daemon) {
  if (group == nullptr) group = decodeHandle(thread, mainGroup);
  TRY(constructThread(thread, group, name, daemon));
  TRY(addToGroup(thread, *thread.object));
  notifyObservers(&Observer::threadStarted, thread);
  return {};
}

Thread& boot() {
  bootTime = {millisOf<std::chrono::system_clock>(), millisOf<std::chrono::steady_clock>()};
  widenMallocArena(size_t{30} << 20);
  installCrashHandlers();
  if (settings.checksJni) jni::addChecks(jniFunctions());
  jvmti::loadAgents();
  outOfMemoryHook = reportOutOfMemory;
  heap::initialize(settings.useBoehm ? boehm::createCollector() : generational::createCollector());
  if (options.printFlagsFinal) {
    printTo(stdout, "{}", flagTable());
    std::fflush(stdout);
  }
  openBootPath();
  zero::install();
  shark::openCaches();
  addClassBuiltins();
  addMethodHandleBuiltins();
  addThreadBuiltins();
  addUnsafeBuiltins();
  addSnippetBuiltins();
  addCallerBuiltins();
  addTraceBuiltins();
  addStackWalkerBuiltins();
  addForeignBuiltins();
  addSystemBuiltins();
  addManagementBuiltins();
  addAttachBuiltins();
  commands::addBeanBuiltins();
  recorder::install();
  setJniFunctions(&jniFunctions());
  startProfilers();
  Thread& thread = attachThread(false);
  thread.mutator.callFromNative([&] {
    if (!startLibrary(thread).ok() || !listenIfUnsignalled(thread).ok()) exitAfterFailedBoot(thread);
  });
  shark::install();
  installExitHook();
  return thread;
}

void startServices(Thread& thread) {
  thread.mutator.callFromNative([&] {
    jvmti::announceInit(thread);
    if (!startTools(thread).ok()) exitAfterFailedBoot(thread);
    notifyObservers(&Observer::threadStarted, thread);
  });
}

}  // namespace thresher
