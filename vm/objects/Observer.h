// How agents and the flight recorder hear of what the VM does. Normally there is no observer, and each notice is one
// test on a path that is slow already.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "vm/classfile/ClassFile.h"
#include "vm/support/Clock.h"

namespace thresher {

class Class;
class Loader;
class Method;
class Object;
class Thread;

namespace heap {
struct Collection;
}

// A class file on its way to being defined. An observer may replace it.
struct ClassSource {
  [[nodiscard]] Bytes current() const { return replacement ? Bytes(*replacement) : given; }

  Loader& loader;
  std::string_view name;     // may be empty
  Object* protectionDomain;  // null for a redefinition, whose source is not on the stack: ask the class
  Bytes given;
  Class* redefined = nullptr;
  bool isRetransformation = false;

  std::optional<std::vector<uint8_t>> replacement;
  // Where a retransformation starts, if that is not the outcome of this one.
  std::optional<std::vector<uint8_t>> retransformationBase;
};

// A function that is given a thread is called on it, in the running state, and may run Java. It leaves the pending
// exception as it finds it.
class Observer {
 public:
  virtual ~Observer() = default;

  // Not for hidden classes.
  virtual void classRead(Thread& /*thread*/, ClassSource& /*source*/) {}
  virtual void classLoaded(Thread& /*thread*/, Class& /*type*/) {}
  virtual void classLinked(Thread& /*thread*/, Class& /*type*/) {}
  virtual void nativeBound(Thread& /*thread*/, Method& /*method*/, void*& /*function*/) {}

  virtual void threadStarted(Thread& /*thread*/) {}
  virtual void threadEnding(Thread& /*thread*/) {}
  virtual void monitorContended(Thread& /*thread*/, Object& /*object*/) {}
  // `start` is by the monotonic clock.
  virtual void monitorEntered(Thread& /*thread*/, Object& /*object*/, int64_t /*start*/) {}
  virtual void waitStarting(Thread& /*thread*/, Object& /*object*/, int64_t /*millis*/) {}
  virtual void waitEnded(Thread& /*thread*/, Object& /*object*/, int64_t /*start*/, int64_t /*millis*/,
                         bool /*timedOut*/) {}
  virtual void parkEnded(Thread& /*thread*/, int64_t /*start*/, bool /*isAbsolute*/, int64_t /*time*/) {}
  virtual void sleepEnded(Thread& /*thread*/, int64_t /*start*/, int64_t /*nanos*/) {}

  // A virtual thread has blocked its carrier since `start`, for the reason given.
  virtual void pinnedWaitEnded(Thread& /*thread*/, int64_t /*start*/, std::string_view /*operation*/,
                               std::string_view /*reason*/) {}
  // At the poll that follows the setting of Thread::isSampleDue.
  virtual void sampleDue(Thread& /*thread*/) {}
  // A sample: the object is the first from a new free list, or too large for one.
  virtual void allocated(Thread& /*thread*/, Object& /*object*/) {}
  // An OutOfMemoryError is about to be raised, for the heap or for a thread.
  virtual void exhausted(Thread& /*thread*/, bool /*isHeap*/, const char* /*message*/) {}
  // The world is stopped in these two.
  virtual void pauseStarted() {}
  virtual void pauseEnding() {}
  // On a thread in the safe state.
  virtual void collected(const heap::Collection& /*collection*/) {}
};

// Each keeps its place for good.
enum class ObserverRole : uint8_t { Agents, Recorder };
inline std::array<std::atomic<Observer*>, 2> observers{};
inline std::atomic<bool> hasObservers{false};

inline void setObserver(ObserverRole role, Observer& observer) {
  observers[static_cast<size_t>(role)] = &observer;
  hasObservers = true;
}

// 0 if there is no observer yet.
inline int64_t startOfObservedWait() { return hasObservers.load(std::memory_order_relaxed) ? monotonicNanos() : 0; }

template <class... Parameters, class... Arguments>
void notifyObservers(void (Observer::*notice)(Parameters...), Arguments&&... arguments) {
  if (!hasObservers.load(std::memory_order_relaxed)) [[likely]]
    return;
  for (const std::atomic<Observer*>& place : observers) {
    if (Observer* observer = place.load(std::memory_order_acquire)) (observer->*notice)(arguments...);
  }
}

}  // namespace thresher
