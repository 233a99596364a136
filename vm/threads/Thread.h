// Java threads: their state, frames, monitors and handshakes, and calls from C++ into Java.
//
// A Thread is the context of one stack of Java frames: a platform thread's, or a continuation's (Continuations.h). What
// belongs to the OS thread under it is in its Carrier. Only its own thread changes it, but for the atomic fields. The
// collector scans this object, its local handles, its monitors, and its value stack up to `valueTop`.
#pragma once

#include <fmt/core.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include <memory>
#include "vm/heap/Roots.h"
#include "vm/objects/FreeLists.h"
#include "vm/objects/Method.h"
#include "vm/objects/Object.h"
#include "vm/safepoints/Safepoints.h"
#include "vm/support/Result.h"
#include "vm/threads/Bias.h"
#include "vm/threads/Errors.h"
#include "vm/threads/Frame.h"
#include "vm/threads/HeldMonitors.h"

namespace thresher {

struct Carrier;
struct Continuation;
struct ResumePoint;
struct Resumption;

class Thread {
 public:
  // Null on an OS thread that is not attached.
  static Thread* current();
  static void setCurrent(Thread* thread);

  // Constructs the exception in Java and makes it pending, in place of any other. With a cause, an empty message is
  // none.
  Thrown raise(Error error);
  Thrown raiseMessage(Error error, std::string_view message, Object* cause = nullptr);
  template <class... Arguments>
  Thrown raise(Error error, fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    return raiseMessage(error, fmt::vformat(format, fmt::make_format_args(arguments...)));
  }
  Thrown raise(Object& throwable) {
    exception = &throwable;
    return {};
  }
  Object* takeException() { return std::exchange(exception, nullptr); }

  // The test at a method's entry: raises StackOverflowError or an exception that another thread sent, and answers
  // handshakes. Stacks grow down.
  Result<void> checkStack(const Method* callee = nullptr) {
    if (reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) >= stackLimit.load(std::memory_order_relaxed))
        [[likely]] {
      return {};
    }
    return stackLimitReached(callee);
  }
  Result<void> stackLimitReached(const Method* callee = nullptr, bool maySuspend = true);

  // Whether the stacks reach that far, now that their limits have been moved as need be.
  bool hasStackDownTo(uintptr_t address);
  bool hasValuesUpTo(const Slot* end) { return end <= valueLimit || extendValues(end); }
  bool extendValues(const Slot* end);

  [[nodiscard]] bool isSuspended() const { return *suspended; }
  [[nodiscard]] bool isPollRequested() const { return stackLimit.load(std::memory_order_relaxed) == pollRequested; }
  // As checkStack, for a place where the stack cannot have overflowed.
  Result<void> checkRequests() { return isPollRequested() ? stackLimitReached() : Result<void>(); }
  // Answers handshakes, and raises nothing.
  void poll() {
    if (isPollRequested()) [[unlikely]]
      answerPoll();
  }
  // Unless it `maySuspend`, a request for that is left for the next poll.
  void answerPoll(bool maySuspend = true);
  // Whether the next checkStack will raise something.
  [[nodiscard]] bool hasExceptionWaiting() const;

  // Runs a function that may call back through JNI. Collections and handshakes go on without the thread.
  void callNative(FunctionRef<void()> function) {
    mutator.callNative(function);
    poll();
  }

  const void* jniFunctions = nullptr;    // first: a platform thread's address is the JNIEnv*
  std::atomic<uintptr_t> stackLimit{0};  // the poll word too: pollRequested is above every stack pointer
  Object* exception = nullptr;
  Frame* topFrame = nullptr;
  Object* object = nullptr;  // the java.lang.Thread
  // What Thread.currentThread gives. The library makes it differ from `object` as it mounts a virtual thread.
  Object* currentObject = nullptr;
  uint32_t thinLock = 0;  // the owner's bits in the lock words that are this thread's
  Bias bias;
  std::atomic<bool> isInZero{false};  // for the sampler: compiled code need not link a frame
  // After a collection the thread takes this many more polls, at each of which compiled code zeroes the stack below it.
  // That removes stale references from parts of the stack that later frames cover but never write.
  uint8_t wipingPolls = 0;
  const uintptr_t cardBase = heapFormat.cardBase;  // for compiled code
  Mutator mutator;
  HeldMonitors heldMonitors;
  // One entry for each JNI MonitorEnter that is not yet undone: the thread's end undoes them.
  RootVector<Object*> lockedByJni;
  // The object whose lock the thread is blocked on, or waits on; its status says which. The thread keeps it alive.
  std::atomic<Object*> monitor{nullptr};

  // The contexts on one OS thread form a chain from the platform thread's `mounted` to that thread itself.
  Thread* platform = this;
  std::atomic<Thread*> mounted{this};
  Thread* parent = nullptr;
  Continuation* continuation = nullptr;
  ResumePoint* resumePoint = nullptr;  // unless it is the one that runs
  // A continuation cannot yield while either is above zero.
  uint32_t upcalls = 0;  // calls from C++ into Java
  uint32_t pins = 0;     // by Continuation.pin

  // `stackLimit` is the first while no poll is requested. A continuation's limits start near, and move towards the
  // other two, so that it is known how much memory its stacks have touched.
  uintptr_t usualStackLimit = 0;
  uintptr_t lowestStackLimit = 0;
  Slot* highestValueLimit = nullptr;

  // Zero's frames.
  Slot* valueTop = nullptr;
  Slot* valueBase = nullptr;
  Slot* valueLimit = nullptr;
  Slot* topBeforeExtension = nullptr;  // null unless `valueTop` and `valueLimit` are in a ValueStackExtension
  Resumption* resumption = nullptr;    // see Compiler::loopRepeated

  // JNI's local references. A native call restores `localCount` when it returns.
  Object** locals = nullptr;
  uint32_t localCount = 0;
  uint32_t localCapacity = 0;
  uint32_t localFloor = 0;              // those below belong to outer frames
  std::vector<uint32_t> deletedLocals;  // to be used again; the outermost frame's first

  std::atomic<bool>* suspended = nullptr;       // the platform thread's flag, or the virtual thread's
  std::atomic<Object*> sentException{nullptr};  // by Thread.stop; raised by the next checkStack

  // See MappedFaults.h.
  std::atomic<bool> hasMappedFault{false};
  std::atomic<bool> usesZeroPages{false};

  Thread* olderContext = nullptr;
  Carrier* carrier = nullptr;
  Object* scopedValueCache = nullptr;
  Object* firstBindings = nullptr;  // of scoped values, as the thread started

  // See vm/code/Debugger.h.
  std::atomic<bool> isWatched{false};
  uint32_t resolutions = 0;             // of fields and calls that the interpreter is in the middle of
  Object* reportedException = nullptr;  // the debugger has been told that it was thrown
  std::atomic<bool> isSampleDue{false};
  // For -Xcheck:jni: the function after which the running native method has yet to ask for an exception.
  const char* uncheckedJniCall = nullptr;
  // By ObserverRole. They go with the thread.
  std::array<std::unique_ptr<Attachment>, 2> observed;

  FreeLists freeLists;
  std::array<Slot, overflowSlots> overflow{};  // see Code.h
  Object* volatile sink = nullptr;  // no root: compiled code stores an object here to keep it alive until then
};

// Notes which engine a thread is in, for a scope.
class EngineScope {
 public:
  EngineScope(Thread& thread, bool isZero) : flag_(thread.isInZero), before_(flag_.load(std::memory_order_relaxed)) {
    flag_.store(isZero, std::memory_order_relaxed);
  }
  EngineScope(const EngineScope&) = delete;
  EngineScope& operator=(const EngineScope&) = delete;
  ~EngineScope() { flag_.store(before_, std::memory_order_relaxed); }

 private:
  std::atomic<bool>& flag_;
  bool before_;
};

}  // namespace thresher
