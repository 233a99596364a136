// Stopping the world, for a collection, a look at other threads' frames, or the exit. No signal is involved.
//
// A thread that handles references is a mutator, and is in one of two states:
//
//   running   It may hold references anywhere, and polls soon.
//   safe      It is blocked or in native code. Its callee-saved registers are on its stack, above `safeTop`. It leaves
//             that part of the stack alone, and loads no reference from the heap.
//
// The world is stopped once every mutator is safe. One that would start running then waits. So a running thread must
// not wait for another that may be stopped: it blocks through whileBlocked, and any lock that is held across a poll, an
// allocation or whileBlocked is a Mutex.
#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>

#include "vm/support/FunctionRef.h"

namespace thresher {

// A poll word has this value when another thread wants its owner's attention.
constexpr uintptr_t pollRequested = UINTPTR_MAX;

// Zero unless a thread that comes out of native code has more to do than to say so. Compiled code reads it.
inline std::atomic<uint32_t> transitionFlags{0};

// Where the collector stops scanning, to go on at `previousTop`. Native frames are left out so: they hold only handles,
// and may be on another stack.
struct StackSegment {
  const StackSegment* previous;
  uintptr_t previousTop;
};

// Calls `body` in a frame that lies wholly below the caller's variables.
template <class Body>
[[gnu::noinline]] auto callApart(const Body& body) {
  return body();
}

class Mutator {
 public:
  // Null on a thread that is not attached.
  static Mutator* current();

  // These are for the calling thread. Attaching leaves it safe, with nothing on its stack. `pollWord` may be null.
  void attach(std::atomic<uintptr_t>* pollWord, uintptr_t stackBase);
  void detach();

  // A continuation's stack has a mutator of its own. It is never attached: while it runs, it stands in for the one
  // that entered it. A mutator that does not run rests, with its callee-saved registers on its stack above
  // `restingTop`.
  void beginContinuation(std::atomic<uintptr_t>* pollWord, uintptr_t stackBase);
  // The calling thread, which is running, is about to switch stacks, and sets `restingTop` as it does.
  void enter(Mutator& inner);
  void leave();

  [[nodiscard]] bool isSafe() const { return safeTop.load(std::memory_order_relaxed) != 0; }
  void becomeSafe(uintptr_t top) { safeTop.store(top, std::memory_order_release); }
  // From the safe state with that top. The thread that stops the world pays for the fence.
  void startRunning(uintptr_t top) {
    safeTop.store(0, std::memory_order_relaxed);
    std::atomic_signal_fence(std::memory_order_seq_cst);
    if (transitionFlags.load(std::memory_order_acquire) != 0) [[unlikely]]
      awaitTurn(top);
  }
  // From the safe state, for a thread that need not come back to it.
  void startRunning() { startRunning(safeTop.load(std::memory_order_relaxed)); }

  // Runs native code in the safe state. The caller is running.
  void callNative(FunctionRef<void()> function);
  // Runs `body` in the running state, for native code that calls into the VM.
  template <class Body>
  auto callFromNative(const Body& body) {
    if (!isSafe()) [[unlikely]]
      return callApart(body);
    const Entry entry(*this);
    return callApart(body);
  }

  // Of an attached one, from any thread. It reaches the continuation that it runs too, unless that is just changing.
  void requestPoll() const;
  // Another thread's answer holds only until that thread polls.
  [[nodiscard]] bool isInNative() const;
  // With the world stopped, or while it rests: the parts of its stack that may hold references, the newest first.
  void forEachStackRange(FunctionRef<void(uintptr_t low, uintptr_t high)> visit) const;

  std::atomic<uintptr_t> safeTop{UINTPTR_MAX};  // 0 while it is running
  const StackSegment* segment = nullptr;
  uintptr_t restingTop = 0;  // 0 unless it rests

 private:
  friend class World;

  struct Entry : StackSegment {
    explicit Entry(Mutator& mutator)
        : StackSegment{mutator.segment, mutator.safeTop.load(std::memory_order_relaxed)}, mutator(mutator) {
      mutator.startRunning(previousTop);
      mutator.segment = this;
    }
    Entry(const Entry&) = delete;
    Entry& operator=(const Entry&) = delete;
    ~Entry() {
      mutator.segment = previous;
      mutator.becomeSafe(previousTop);
    }

    Mutator& mutator;
  };

  void awaitTurn(uintptr_t top);
  void yieldTo(Mutator& next);

  std::atomic<uintptr_t>* pollWord_ = nullptr;
  uintptr_t stackBase_ = 0;
  Mutator* outer_ = nullptr;  // the one that entered it
  Mutator* attached_ = this;  // the outermost

  // Of an attached one.
  std::atomic<Mutator*> innermost_{this};
  uintptr_t stoppedTop_ = 0;  // the innermost's, as the thread that stopped the world saw it
};

// For one of the VM's own threads, which runs no Java and polls by pollSafepoint.
void runAsMutator(FunctionRef<void()> body);

// Runs `wait` in the safe state. Any thread may call it, in either state.
void whileBlocked(FunctionRef<void()> wait);
// Waits if the world is being stopped.
void pollSafepoint();

// Runs `action` with every mutator safe, the caller included. `action` neither allocates in the heap nor runs Java.
// `purpose` is for the log.
void stopTheWorld(FunctionRef<void()> action, const char* purpose = "ThreadDump");
// For such an action: the parts of the mutators' stacks that may hold references.
void forEachStackRange(FunctionRef<void(uintptr_t low, uintptr_t high)> visit);

// Has the same effect as a full fence in every thread, at some point during the call.
void fenceAllThreads();
// Whether that takes only microseconds.
bool canFenceAllThreads();

// False for a safe mutator, unless it has stopped the world.
bool mayLoadReferences();

// Stops every other mutator for good.
void haltTheWorld();
bool isWorldHalted();

// A thread is safe while it waits for this lock.
class Mutex {
 public:
  void lock() {
    if (!plain.try_lock()) whileBlocked([this] { plain.lock(); });
  }
  void unlock() { plain.unlock(); }

  std::mutex plain;  // for a condition variable, on which a safe thread waits
};

}  // namespace thresher
