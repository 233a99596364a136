// A thread's life, from start or attachment to its end.
#include "vm/threads/Threads.h"

#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cstdio>
#include <string>
#include <tuple>

#include "vm/objects/Class.h"
#include "vm/objects/Library.h"
#include "vm/objects/Observer.h"
#include "vm/objects/StringContents.h"
#include "vm/support/ExitHook.h"
#include "vm/support/Fatal.h"
#include "vm/support/Pages.h"
#include "vm/support/Settings.h"
#include "vm/threads/Call.h"
#include "vm/threads/MappedFaults.h"
#include "vm/threads/Monitors.h"
#include "vm/threads/Registry.h"
#include "vm/threads/StackSizes.h"
#include "vm/threads/Waiting.h"

namespace thresher {
namespace {

// How much Java may use of an attached thread's stack, if -Xss says less. A process's first stack can be unlimited.
constexpr uint64_t foreignStack = uint64_t{8} << 20;
constexpr size_t longestNativeName = 15;

// Signal handlers read it, and in the default model a thread's first access allocates.
[[gnu::tls_model("initial-exec")]] thread_local Thread* currentThread = nullptr;

struct StackBounds {
  uintptr_t low;
  uintptr_t high;
};

StackBounds boundsOfOwnStack() {
  pthread_attr_t attributes;
  void* lowest = nullptr;
  size_t size = 0;
  VM_CHECK(pthread_getattr_np(pthread_self(), &attributes) == 0);
  pthread_attr_getstack(&attributes, &lowest, &size);
  pthread_attr_destroy(&attributes);
  return {reinterpret_cast<uintptr_t>(lowest), reinterpret_cast<uintptr_t>(lowest) + size};
}

uintptr_t findStackLimit(uintptr_t bottom, uint64_t mostForJava) {
  const size_t unused = reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) - bottom;
  const size_t forJava = std::min<uint64_t>(unused - std::min(nativeReserve, unused / 2), mostForJava);
  return bottom + unused - forJava;
}

// `exit` destroys its thread's variables before it runs any handler, even one that another thread is just registering.
// The end of a thread destroys them too, but not below a native method's frame.
struct ExitWatch {
  ~ExitWatch() {
    const Thread* thread = currentThread;
    if (thread == nullptr || thread->topFrame == nullptr || exitHook == nullptr) return;
    if (reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) < thread->mutator.safeTop) exitHook();
  }
};

// The collector scans the stack no higher than `scannedEnd`.
void bindToOsThread(Thread& thread, uint64_t mostForJava, uintptr_t scannedEnd = UINTPTR_MAX) {
  thread_local const ExitWatch watch;
  const StackBounds stack = boundsOfOwnStack();
  thread.usualStackLimit = thread.lowestStackLimit = findStackLimit(stack.low, mostForJava);
  thread.mutator.attach(&thread.stackLimit, std::min(stack.high, scannedEnd));
  currentThread = &thread;
  thread.carrier->handle = pthread_self();
  thread.carrier->osId = gettid();
}

// The collector cannot scan a stack that is gone, so a thread that ends while attached is detached. This waits for the
// last round of destructors, since the program's own may do it.
pthread_key_t forgottenDetachKey() {
  static const pthread_key_t key = [] {
    pthread_key_t created;
    VM_CHECK(pthread_key_create(&created, [](void* value) {
               const auto round = reinterpret_cast<uintptr_t>(value);
               if (currentThread == nullptr || isWorldHalted()) return;
               if (round + 1 >= PTHREAD_DESTRUCTOR_ITERATIONS) return detachThread(*currentThread);
               pthread_setspecific(forgottenDetachKey(), reinterpret_cast<void*>(round + 1));
             }) == 0);
    return created;
  }();
  return key;
}

// Not inlined, so that the references it handles leave the stack with it.
[[gnu::noinline]] void runBody(Thread& thread) {
  Object& object = *thread.object;
  if (Object* name = library::Thread_name.get(object)) setNativeThreadName(*name);
  if (library::Thread_scopedValueBindings.exists())
    thread.firstBindings = library::Thread_scopedValueBindings.get(object);
  notifyObservers(&Observer::threadStarted, thread);
  if (thread.carrier->body != nullptr) {
    thread.carrier->body(thread);
  } else if (!library::Thread_stillborn.exists() || !library::Thread_stillborn.get(object)) {
    leavePending(call(thread, *object.type().vtable()[library::Thread_run->vtableIndex], &object));
  }
}

void* runThread(void* context) {
  Thread& thread = *static_cast<Thread*>(context);
  // Above this frame the C library keeps random numbers, which could pass for references.
  bindToOsThread(thread, largestStack, reinterpret_cast<uintptr_t>(__builtin_frame_address(0)));
  thread.mutator.startRunning();
  runBody(thread);
  detachThread(thread);
  return nullptr;
}

bool createOsThread(Thread& thread, uint64_t stackSize) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_attr_setstacksize(&attributes, alignUp(stackSize + nativeReserve, pageSize()));
  pthread_t handle;
  const bool created = pthread_create(&handle, &attributes, runThread, &thread) == 0;
  pthread_attr_destroy(&attributes);
  return created;
}

void dispatchUncaught(Thread& thread, Object& exception) {
  if (call(thread, *library::Thread_dispatchUncaughtException, thread.object, &exception).ok()) return;
  const std::string complaint =
      fmt::format("\nException: {} thrown from the UncaughtExceptionHandler in thread \"{}\"\n",
                  thread.takeException()->type().externalName(), toUtf8(*library::Thread_name.get(*thread.object)));
  std::fputs(complaint.c_str(), stderr);
}

void endJavaLife(Thread& thread) {
  Object& object = *thread.object;
  thread.sentException = nullptr;
  if (Object* exception = thread.takeException()) dispatchUncaught(thread, *exception);
  if (!call(thread, *library::Thread_exit, &object).ok()) thread.takeException();

  notifyObservers(&Observer::threadEnding, thread);
  lock(thread, object);
  setStatus(thread, ThreadStatus::Terminated);
  library::Thread_eetop.atomic(object).store(0);
  VM_CHECK(notify(thread, object, true).ok() && unlock(thread, object).ok());
}

}  // namespace

// Not inlined: a C++ compiler keeps the address of a thread_local for the whole of a function, and a continuation's
// frames go on running on other OS threads.
[[gnu::noinline]] Thread* Thread::current() { return currentThread; }
[[gnu::noinline]] void Thread::setCurrent(Thread* thread) { currentThread = thread; }

Thread& attachThread(bool daemon) {
  Thread* thread = registry::createContext(daemon ? ThreadKind::Daemon : ThreadKind::User, stackSizeFor(0));
  if (thread == nullptr) fatal("no native memory to attach a thread");
  bindToOsThread(*thread, std::max(foreignStack, stackSizeFor(0)));
  pthread_setspecific(forgottenDetachKey(), reinterpret_cast<void*>(1));
  return *thread;
}

void adoptThreadObject(Thread& thread, Object& object) {
  // The context is listed already, and whoever goes through the list reads its object.
  withThreads([&](auto /*threads*/) { thread.object = thread.currentObject = &object; });
  setStatus(thread, ThreadStatus::Runnable);
  library::Thread_eetop.atomic(object).store(static_cast<int64_t>(toSlot(&thread)));
}

void detachThread(Thread& thread) {
  if (thread.mutator.isSafe()) thread.mutator.startRunning();
  for (Object* locked : thread.lockedByJni) std::ignore = unlockSlowly(thread, *locked);
  if (thread.object != nullptr) endJavaLife(thread);
  releaseZeroPages(thread);
  currentThread = nullptr;
  thread.mutator.detach();
  registry::destroyContext(thread);
}

Result<void> startThread(Thread& starter, Object& object, void (*body)(Thread&), bool isHidden) {
  if (platformContextOf(object) != nullptr) return starter.raise(Error::IllegalThreadState);
  const uint64_t stackSize = stackSizeFor(library::Thread_stackSize.get(object));
  ThreadKind kind = library::Thread_daemon.get(object) ? ThreadKind::Daemon : ThreadKind::User;
  if (isHidden) kind = ThreadKind::Hidden;
  if (Thread* thread = registry::createContext(kind, stackSize)) {
    thread->carrier->body = body;
    adoptThreadObject(*thread, object);
    if (createOsThread(*thread, stackSize)) return {};
    setStatus(*thread, ThreadStatus::New);
    library::Thread_eetop.atomic(object).store(0);
    registry::destroyContext(*thread);
  }
  constexpr const char* message =
      "unable to create native thread: possibly out of memory or process/resource limits reached";
  notifyObservers(&Observer::exhausted, starter, false, message);
  return starter.raiseMessage(Error::OutOfMemory, message);
}

int64_t cpuNanosOf(const Carrier& carrier, CpuTime counted) {
  clockid_t clock = 0;
  timespec time{};
  if (carrier.osId == 0) return 0;
  if (pthread_getcpuclockid(carrier.handle, &clock) != 0) return -1;
  if (clock_gettime((clock & ~3) | static_cast<int>(counted), &time) != 0) return -1;
  return (int64_t{time.tv_sec} * nanosPerSecond) + time.tv_nsec;
}

void setNativeThreadName(Object& name) {
  // The first thread's name is the process's.
  if (gettid() != getpid()) pthread_setname_np(pthread_self(), toUtf8(name).substr(0, longestNativeName).c_str());
}

}  // namespace thresher
