// The garbage-collected heap, as the rest of the VM sees it. A Collector finds room and traces; this folder supplies
// the roots, handles references and class unloading, and decides when the heap is full.
//
// Native stacks are scanned conservatively, so a pointer in a C++ local keeps its object alive, and one in malloc'd
// memory does not (see Roots.h and Lifetime.h). A collection can start at any allocation or poll.
//
// An object may move once, in the first collection after it is made, and only if nothing but other objects refer to it.
// So no pointer in a root or a Scanned cell ever changes. Any other pointer that outlasts a poll must be to an object
// that is tenured, locked, pinned by a WeakTable, or of a class whose ReferenceMap says that it is pinned.
//
// The engines need only data: the free lists of vm/objects/FreeLists.h, and the format of vm/objects/ReferenceSlot.h.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "vm/objects/FreeLists.h"
#include "vm/support/FunctionRef.h"

namespace thresher {

// Which references in an interpreted frame's locals keep their objects. HotSpot's interpreter keeps them all, and
// programs count on that, as one does that leaves a file's lock in a variable of `main`.
enum class KeptLocals : uint8_t { All, Live };

}  // namespace thresher

namespace thresher::heap {

class Collector;

// The heap at the start, without -Xms.
constexpr uint64_t defaultInitialSize = uint64_t{24} << 20;

// Reads `settings`.
void initialize(Collector& collector);

// What the threads hold besides their native stacks. The world is stopped in these functions.
class ThreadRoots {
 public:
  virtual ~ThreadRoots() = default;
  // Before anything is marked. If `kept` is given, it overwrites the references in Java frames that the program will
  // not use again. Then it summarises the parked stacks: see Summaries.h.
  virtual void prepare(std::optional<KeptLocals> kept) = 0;
  // Gives each range of memory to scan conservatively.
  virtual void forEachRange(FunctionRef<void(const void* start, size_t bytes)> visit) = 0;
};
void setThreadRoots(ThreadRoots& roots);

// Between these calls, each collection empties the lists.
void addFreeLists(FreeLists& lists);
void removeFreeLists(FreeLists& lists);

// The caller of these is a running mutator.
// Zeroed memory, or null if the heap is full even without its soft referents.
void* allocateCell(size_t bytes, CellKind kind);
// The same, by way of the thread's empty list for such cells, if it has one. The first word may not be zero.
void* allocateCell(FreeLists& lists, size_t bytes, CellKind kind);
// The same, even past the heap's limit. It is a fatal error if the system has no memory for it.
void* allocateCellPastLimit(size_t bytes, CellKind kind);
// The same with no collection, and so for a thread that has stopped the world too. Null if there is no room.
void* takeCell(size_t bytes, CellKind kind);

// What the lists have handed out so far. Their thread is the caller, or is stopped.
uint64_t allocatedBytes(const FreeLists& lists);
// The same for all lists that there have ever been. The world is stopped.
uint64_t allocatedBytes();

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

// Runs `action` under the collector's lock, so no pause is under way. This is how to change what a WeakTable
// reads. It must not allocate in the heap. Calls may nest.
void withoutCollection(FunctionRef<void()> action);

// Collects the whole heap, in one pause.
void collect(const char* cause = "System.gc()");
// For a signal handler.
bool isCollecting();
// Whether this thread is the one in a pause.
bool isPausing();

// Whether the address is in the part of memory where cells are.
bool contains(const void* address);

// Keeps the cell at `address` alive up to this point.
inline void keepAlive(const void* address) { [[maybe_unused]] const void* volatile kept = address; }

// Keeps a new cell until the whole heap is next traced. This stands in for the write barrier where C++ memory or a
// Scanned cell comes to refer to one.
void tenure(const void* cell);

// A table outside the heap that refers into it weakly. The collector's lock is held in `trace`, the world is stopped in
// the sweeps, and a stopped thread may hold any lock of the VM's. So they take none.
class WeakTable {
 public:
  virtual ~WeakTable() = default;
  // Marks tenured entries that are live only while something else is, and returns whether it marked any. It is called
  // until no table does, before references are cleared and again after finalizable objects are traced.
  virtual bool trace() { return false; }
  // Pins the objects that it has been given since the last sweep. The world is stopped.
  virtual void pinYoung() {}
  // Forgets what is not isLive().
  virtual void sweep() = 0;
  // The same after a young collection, in which only cells allocated since the last sweep can die.
  virtual void sweepYoung() { sweep(); }
  // Called some time after `sweep`, on the VM's service thread, which is no mutator: frees what sweep found.
  virtual void release() {}
};
void addWeakTable(WeakTable& table);

// For a WeakTable. `cell` is the start of a cell, or an address outside the heap, which is always live.
bool isLive(const void* cell);
void traceFrom(const void* cell);
void pin(const Object& object);

// From now on no object moves.
void pinAll();

}  // namespace thresher::heap
