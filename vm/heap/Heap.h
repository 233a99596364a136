// The garbage-collected heap, as the rest of the VM sees it. Boehm marks and sweeps; this folder decides when, supplies
// the roots, and handles references and class unloading. No other folder includes Boehm's headers.
//
// Objects never move. Native stacks and objects with reference fields are scanned conservatively, so a pointer in a C++
// local keeps its object alive, and one in malloc'd memory does not (see Roots.h and Lifetime.h). A collection runs
// with the world stopped, and can start at any allocation or poll.
#pragma once

#include <cstddef>
#include <cstdint>

#include "vm/objects/FreeLists.h"
#include "vm/support/FunctionRef.h"

namespace thresher {

// Which references in an interpreted frame's locals keep their objects. HotSpot's interpreter keeps them all, and
// programs count on that, as one does that leaves a file's lock in a variable of `main`.
enum class KeptLocals : uint8_t { All, Live };

}  // namespace thresher

namespace thresher::heap {

// The least that is allocated between two collections, and so the smallest heap at the start.
constexpr uint64_t smallestBudget = uint64_t{24} << 20;

// Reads `settings`.
void initialize();

// What the threads hold besides their native stacks. The world is stopped in both functions.
class ThreadRoots {
 public:
  virtual ~ThreadRoots() = default;
  // Overwrites the references in Java frames that the program will not use again.
  virtual void clearDead(KeptLocals kept) = 0;
  // Gives each range of memory to scan conservatively.
  virtual void forEachRange(FunctionRef<void(const void* start, size_t bytes)> visit) = 0;
};
void setThreadRoots(ThreadRoots& roots);

// Between these calls, the lists survive collections.
void addFreeLists(FreeLists& lists);
void removeFreeLists(FreeLists& lists);

// The caller of these is a running mutator.
// Zeroed memory, or null if the heap is full even without its soft referents.
void* allocateCell(size_t bytes, CellKind kind);
// The same, even past the heap's limit. It is a fatal error if the system has no memory for it.
void* allocateCellPastLimit(size_t bytes, CellKind kind);
// Fills the empty list FreeLists::indexFor(kind, bytes) of a context. False if the heap is full.
bool refill(FreeLists& lists, size_t bytes, CellKind kind);

// While one of these exists, its thread never collects and may go a little past the heap's limit. That leaves room to
// make an OutOfMemoryError.
class EmergencyAllocation {
 public:
  EmergencyAllocation();
  EmergencyAllocation(const EmergencyAllocation&) = delete;
  EmergencyAllocation& operator=(const EmergencyAllocation&) = delete;
  ~EmergencyAllocation();
  static bool isActive();
};

// Runs `action` under the collector's lock, so no collection is under way. This is how to change what a WeakTable
// reads. It must not allocate in the heap. Calls may nest.
void withoutCollection(FunctionRef<void()> action);

void collect();
// For a signal handler.
bool isCollecting();

// Keeps the cell at `address` alive up to this point.
inline void keepAlive(const void* address) { [[maybe_unused]] const void* volatile kept = address; }

// A table outside the heap that refers into it weakly. The world is stopped in `trace` and `sweep`, and a stopped
// thread may hold any lock of the VM's, so they take none.
class WeakTable {
 public:
  virtual ~WeakTable() = default;
  // Marks entries that are live only while something else is, and returns whether it marked any. It is called until no
  // table does, before references are cleared and again after finalizable objects are traced.
  virtual bool trace() { return false; }
  // Forgets what is not isLive().
  virtual void sweep() = 0;
  // Called some time after a collection, on the VM's service thread, which is no mutator: frees what sweep found.
  virtual void release() {}
};
void addWeakTable(WeakTable& table);

// For a WeakTable. `cell` is the start of a cell, or an address outside the heap, which is always live.
bool isLive(const void* cell);
void traceFrom(const void* cell);

struct Statistics {
  uint64_t usedBytes;
  uint64_t committedBytes;
  uint64_t collections;
  uint64_t collectionNanos;
  uint64_t lastCollectionNanoTime;  // its end, by CLOCK_MONOTONIC; before the first, the heap's creation
  uint64_t lastCollectionNanos;
  uint64_t usedBeforeLast;
  uint64_t usedAfterLast;
  uint64_t peakUsedBytes;
  uint64_t keptBytes;  // dead, and set aside for the busy free lists; not in usedBytes
};
// Bytes are counted in whole blocks, and never exceed the limit.
Statistics statistics();
void resetPeak();

}  // namespace thresher::heap
