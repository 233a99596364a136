// The heap as tools see it: here why objects are alive, and in HeapDump.h a file of them all.
#pragma once

#include <span>

#include "vm/heap/Inspection.h"
#include "vm/threads/Thread.h"

namespace thresher {

struct HeapRoot {
  enum class Kind : uint8_t { JniGlobal, SystemClass, Monitor, StackLocal, JniLocal, Thread, Other };

  Kind kind;
  Object& object;
  Thread* thread = nullptr;
  // Of a local. Compiled frames are scanned conservatively, so a word is put down to the nearest one, with no slot.
  int32_t depth = -1;
  Method* method = nullptr;
  int32_t bci = -1;
  int32_t slot = -1;
};

// All that is alive at one instant.
struct StoppedHeap {
  // The virtual ones too. A context may be gone after its visit.
  void forEachThread(FunctionRef<void(Thread&)> visit) const;
  void forEachRoot(FunctionRef<void(const HeapRoot&)> visit) const;

  const heap::LiveObjects& live;
  std::span<Thread* const> platformThreads;
};

// Collects, and runs `action` before the world goes on. It neither allocates in the heap nor runs Java.
void withStoppedHeap(const char* cause, FunctionRef<void(const StoppedHeap&)> action);

}  // namespace thresher
