// The VM's record of a jdk.internal.vm.Continuation. It is made with that object, and freed when that dies.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "vm/heap/Summaries.h"
#include "vm/objects/Library.h"
#include "vm/stacks/PackedWords.h"

namespace thresher {

class Thread;
struct Continuation;

// The values of Thread::thinLock from here on are for virtual threads.
constexpr uint32_t firstContinuationLock = (uint32_t{1} << 18) << lockword::ownerShift;

// A slot of the stack space: a native stack, a context and a value stack, in ascending order.
struct ContinuationStack {
  std::byte* slot;
  Thread* context;  // its place, even while it is not there
  uint32_t thinLock;
  uint32_t residentBytes = 0;  // an estimate
  std::atomic<Continuation*> user{nullptr};
  bool isQueued = false;  // for eviction
};

struct Continuation {
  enum class State : uint8_t {
    New,
    Claimed,  // it runs, or a thread is reading its frames
    Parked,
    Frozen,  // parked, and its slot's pages are given back
    Done,
  };

  static Continuation& of(Object& object) {
    return *static_cast<Continuation*>(library::Continuation_record.get(object));
  }

  Object* object;                   // not a root
  Object* virtualThread = nullptr;  // if it is one's, from its first run on; `object` keeps it alive
  std::atomic<State> state{State::New};
  std::atomic<bool> suspended{false};
  std::atomic<bool> hasOwnSuspension{false};  // until then it goes by suspendsNewVirtualThreads
  // Its stack may have changed since its summary was made. It is then on the list of such.
  std::atomic<bool> isUnsummarized{false};
  Continuation* nextUnsummarized = nullptr;
  Continuation* nextYoung = nullptr;  // among those made since the last collection
  // From its first run until it is done.
  ContinuationStack* stack = nullptr;
  Thread* context = nullptr;

  // While it is parked: how much of each stack is in use.
  uint32_t stackBytes = 0;
  uint32_t valueBytes = 0;
  PackedWords frozen;           // those parts, with the context's own fields after the first
  heap::Candidates candidates;  // if it was frozen with no summary
};

}  // namespace thresher
