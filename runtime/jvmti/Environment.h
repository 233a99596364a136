// What each agent has asked for, of the whole VM and of each thread.
#pragma once

#include <jvmti.h>

#include <array>
#include <atomic>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "runtime/jvmti/Tags.h"
#include "vm/heap/Roots.h"
#include "vm/natives/Handles.h"
#include "vm/objects/Field.h"
#include "vm/threads/Thread.h"
#include "vm/threads/VirtualThreads.h"

namespace thresher::jvmti {

inline std::atomic<jvmtiPhase> phase{JVMTI_PHASE_ONLOAD};

// JDK 21 added these two, so jvmti.h may lack them.
constexpr int virtualThreadStart = 87;
constexpr int virtualThreadEnd = 88;
constexpr int firstEvent = JVMTI_MIN_EVENT_TYPE_VAL;
constexpr int lastEvent = virtualThreadEnd;

using EventSet = uint64_t;
constexpr EventSet setOf(int event) { return EventSet{1} << (event - firstEvent); }

// Guards the containers of all environments and threads. Its holder does not poll.
inline std::mutex& stateLock = *new std::mutex;

// It is never freed.
struct Environment : jvmtiEnv {
  [[nodiscard]] bool supportsVirtualThreads() const;

  std::atomic<bool> isDisposed{false};
  std::atomic<Environment*> next{nullptr};
  jvmtiCapabilities can{};
  std::array<std::atomic<void*>, lastEvent - firstEvent + 1> callbacks{};
  std::atomic<EventSet> events{0};  // enabled for all threads
  std::atomic<const void*> storage{nullptr};
  TagTable tags{*this};

  std::vector<std::string> nativePrefixes;
  // Each has a global reference to its class.
  std::map<std::pair<Method*, uint32_t>, Handle> breakpoints;
  std::map<std::pair<Field*, int>, Handle> watches;  // by the event
};

// Those that have not been disposed of, the oldest first.
void forEachEnvironment(FunctionRef<void(Environment&)> visit);
// Whether it is one of those.
bool isEnvironment(const jvmtiEnv* env);

// What a suspended thread is to do when it goes on.
struct FrameOrder {
  enum class Kind : uint8_t { None, Pop, RepeatCall, Return };
  Kind kind = Kind::None;
  int32_t height = 0;       // of the frame: how many there are from it outwards
  uint32_t bci = 0;         // of the call to repeat
  RootVector<Slot> values;  // its arguments, or the result
};

struct ThreadState final : Attachment {
  struct Asked {
    EventSet events = 0;
    const void* storage = nullptr;
    std::set<int32_t> framePops;  // by height
  };

  // The caller holds stateLock. The thread is the caller, or cannot end meanwhile.
  static ThreadState& of(Thread& thread);

  std::map<const Environment*, Asked> byEnvironment;
  FrameOrder order;
  uint64_t bytesAtSample = 0;
};

// Every event that any environment has ever enabled, for a quick test.
inline std::atomic<EventSet> eventsEverEnabled{0};

// Null unless the environment wants that event of that thread, which may be null.
void* callbackFor(const Environment& env, Thread* thread, int event);
bool isWanted(Thread& thread, int event);

}  // namespace thresher::jvmti
