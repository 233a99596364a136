// The context of one Java thread. What belongs to the OS thread under it is in its Carrier.
// The collector scans this object, its local handles, and its value stack up to `valueTop`.
#pragma once

#include <fmt/core.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <string_view>
#include <utility>

#include "vm/heap/FreeLists.h"
#include "vm/heap/Object.h"
#include "vm/library/Errors.h"
#include "vm/support/Result.h"
#include "vm/threads/Frame.h"

namespace thresher {

struct Carrier;
struct Resumption;

class Thread {
 public:
  // A stack limit above every stack pointer: another thread wants this one's attention.
  static constexpr uintptr_t pollRequested = UINTPTR_MAX;

  // Null on an OS thread that is not attached.
  static Thread* current();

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
  Result<void> checkStack() {
    if (reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) >= stackLimit.load(std::memory_order_relaxed))
        [[likely]] {
      return {};
    }
    return stackLimitReached();
  }
  Result<void> stackLimitReached();

  [[nodiscard]] bool isPollRequested() const { return stackLimit.load(std::memory_order_relaxed) == pollRequested; }
  // As checkStack, for a place where the stack cannot have overflowed.
  Result<void> checkRequests() { return isPollRequested() ? stackLimitReached() : Result<void>(); }
  // Answers handshakes, and raises nothing.
  void poll() {
    if (isPollRequested()) [[unlikely]]
      answerPoll();
  }
  void answerPoll();

  // While a thread is frozen it leaves its frames alone, so another may walk them. It is frozen in native code,
  // JNI functions included, and while it blocks. The requester of a handshake pays for the fences.
  void freeze() { frozen.store(1, std::memory_order_release); }
  void thaw() {
    frozen.store(0, std::memory_order_relaxed);
    std::atomic_signal_fence(std::memory_order_seq_cst);
    poll();
  }

  const void* jniFunctions = nullptr;  // first: the thread's address is its JNIEnv*
  std::atomic<uintptr_t> stackLimit{0};
  Object* exception = nullptr;
  Frame* topFrame = nullptr;
  Object* object = nullptr;  // the java.lang.Thread
  uint32_t thinLock = 0;     // the lock word of an object that this thread has locked once
  std::atomic<uint32_t> frozen{0};

  std::atomic<bool> isInZero{false};  // for the sampler: compiled code need not link a frame

  // Zero's frames. `valueTop` is raised before anything above it is written.
  Slot* valueTop = nullptr;
  Slot* valueBase = nullptr;
  Slot* valueLimit = nullptr;
  Slot* topBeforeExtension = nullptr;  // null unless `valueTop` and `valueLimit` are in a ValueStackExtension
  Resumption* resumption = nullptr;    // see Compiler::loopRepeated

  // JNI's local references. A native call restores `localCount` when it returns.
  Object** locals = nullptr;
  uint32_t localCount = 0;
  uint32_t localCapacity = 0;

  std::atomic<Object*> sentException{nullptr};  // by Thread.stop; raised by the next checkStack

  Carrier* carrier = nullptr;
  Object* scopedValueCache = nullptr;
  FreeLists freeLists;
  std::array<Slot, 256> overflow{};  // see Code.h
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

// Freezes the current thread for a scope, and then leaves it as it was.
class FrozenScope {
 public:
  // `thread` is null on an OS thread that is not attached.
  explicit FrozenScope(Thread* thread)
      : thawed_(thread != nullptr && thread->frozen.load(std::memory_order_relaxed) == 0 ? thread : nullptr) {
    if (thawed_ != nullptr) thawed_->freeze();
  }
  FrozenScope(const FrozenScope&) = delete;
  FrozenScope& operator=(const FrozenScope&) = delete;
  ~FrozenScope() {
    if (thawed_ != nullptr) thawed_->thaw();
  }

 private:
  Thread* thawed_;
};

}  // namespace thresher
