// What a collector provides, and what vm/heap provides for it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "vm/heap/Heap.h"
#include "vm/heap/Statistics.h"

namespace thresher::heap {

constexpr uint64_t megabyte = uint64_t{1} << 20;

constexpr uint64_t minus(uint64_t a, uint64_t b) { return a > b ? a - b : 0; }

enum class Effort : uint8_t {
  Quick,       // the collector chooses the scope
  Inspecting,  // the whole heap; frames are scanned as they are
  Whole,
  Most,  // soft references are cleared too, and so are locals that will not be read
};

// Its constructor sets heapFormat.
class Collector {
 public:
  virtual ~Collector() = default;

  // Running mutators call these, and they never collect. They fail if Usage::occupied would pass `limit`.
  virtual void* takeCell(size_t bytes, CellKind kind, uint64_t limit) = 0;
  virtual bool fill(FreeLists& lists, size_t index, uint64_t limit) = 0;
  // Whether to collect before allocating so much.
  [[nodiscard]] virtual bool isDue(size_t bytes) const = 0;
  // Takes back the rest of a list, under the collector's lock.
  virtual void giveBack(uintptr_t head, uint64_t bytes) = 0;
  [[nodiscard]] virtual uint64_t bytesLeftIn(uintptr_t head, size_t index) const = 0;

  // Calls do not overlap, and the caller is safe. It stops the world by `pause`, and reports by `record`. Gives
  // whether it has just traced the whole heap.
  virtual bool collect(Effort effort, const char* cause) = 0;

  [[nodiscard]] virtual Usage usage() const = 0;
  // Free memory that no allocation can take, but that a collection can move objects to.
  [[nodiscard]] virtual uint64_t bytesForSurvivorsOnly() const { return 0; }
  [[nodiscard]] virtual bool contains(const void* address) const = 0;
  // As in Heap.h.
  [[nodiscard]] virtual bool isLive(const void* cell) const = 0;
  virtual void traceFrom(std::span<const void* const> cells) = 0;
  virtual void pin(const Object& /*object*/) {}
  // In a pause: the cell that a conservative root with this address would keep, or null.
  [[nodiscard]] virtual void* cellAround(uintptr_t address) const = 0;
  // Keeps an unmarked cell from reuse, and does not trace it.
  virtual void preserve(const void* cell) = 0;
  // Those that the last collection left. The collector's lock is held.
  virtual void forEachSurvivor(FunctionRef<void(void* cell, size_t bytes)> visit) = 0;
  // The one that holds the address, or null.
  [[nodiscard]] virtual void* survivorAt(uintptr_t address) const = 0;
};

// Heap.cpp
Collector& collector();
uint64_t heapLimit();
// Runs `action` with the world stopped, the collector's lock held, and the free lists emptied.
void pause(Effort effort, FunctionRef<void()> action);
// False if the system has no thread to give.
bool startCollectorThread(void* (*body)(void*), void* argument);
bool mayMoveObjects();

// Requests.cpp. Only marked objects can be enumerated, so inspecting the heap needs a collection first.
// `action` runs at the end of its pause.
void collectForInspection(Effort effort, const char* cause, FunctionRef<void()> action);
// That action, on the collecting thread.
inline thread_local const FunctionRef<void()>* inspection = nullptr;

// Statistics.cpp
void startHistory();
// It gets its numbers here.
void record(Collection collection);

// Roots.cpp. The world is stopped.
namespace roots {

void prepare(Effort effort);
// Any word in such a range may point into a cell. On a native stack, any 32 bits may also be a compressed reference.
void forEachRange(FunctionRef<void(const void* start, size_t bytes, bool isStack)> visit);
// Visits the cells tenured since the last call.
void takeTenured(FunctionRef<void(const void* cell)> visit);

}  // namespace roots

// WeakTables.cpp
namespace tables {

// Before a young collection that moves objects.
void pinYoung();
// One pass over the lifetimes and the tables, under the collector's lock. Gives whether it marked anything.
bool traceConditionally();
// The end of a trace, with the world stopped. `discovered` are the References whose referents were skipped, and grows
// as more is traced; `stopDiscovering` makes the collector trace every referent from then on. After a young
// collection, those that still have referents are left in it.
void finishTrace(Scope scope, std::vector<Object*>& discovered, FunctionRef<void()> stopDiscovering);
// After the whole heap has been swept: has the service thread free what died.
void requestRelease();

}  // namespace tables

// References.cpp
namespace references {

// Whether a marker skips this Reference's referent, and lists it. Mutators may be running.
bool holdsWeakly(Object& reference);

// The world is stopped in these, which are in the order of a collection.
// Soft referents go if they have not been used for this long, and all go if it is negative.
void setSoftLifespan(int64_t millis);
Object* pending();
void clearSoftAndWeak(const std::vector<Object*>& discovered);
void reviveFinalizable(const std::vector<Object*>& discovered);
void clearPhantom(const std::vector<Object*>& discovered);

}  // namespace references

// Lifetime.cpp. The collector's lock is held in all but the last.
namespace lifetimes {

// Starts a trace of the whole heap. Visits the cells that the permanent lifetime retains, and perhaps nulls.
void beginTrace(FunctionRef<void(std::span<void* const>)> visit);
bool trace();
void sweep();
void preserveDead();
// For the verifier: each cell that a live lifetime holds.
void forEachHeld(FunctionRef<void(const void* cell)> visit);
// An estimate of the native memory that unloadable lifetimes have ever taken.
uint64_t metadataBytes();

// On the service thread: runs `first`, then the destructors of the lifetimes that were dead before it.
void destroyDead(FunctionRef<void()> first);

}  // namespace lifetimes
}  // namespace thresher::heap
