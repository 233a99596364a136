// What the files of vm/heap share among themselves, Boehm's interface included.
#pragma once

#include <cstddef>
#include <cstdint>

#include "vm/heap/Boehm.h"
#include "vm/heap/Heap.h"

namespace thresher::heap {

// Boehm's usual block size. Only estimates and prefetch hints depend on it.
constexpr size_t blockBytes = 4096;

// Heap.cpp: Boehm's number for a kind of cell.
int boehmKind(CellKind kind);

// Sizing.cpp
void startSizing();
// Only marked objects can be enumerated, so inspecting the heap needs a collection first. This one clears no dead
// variables.
void collectForInspection();
// Runs `action` with no collection under way or starting. It gets the bytes that it may still take.
void betweenCollections(FunctionRef<void(uint64_t room)> action);

// Refiller.cpp
namespace refiller {

// Moves a prepared buffer into the empty list if one is ready, and requests another if the list is busy.
bool deliver(FreeLists& lists, size_t index);
// With the world stopped, after all tracing: keeps the first cells of each list from being swept, and drops the rest.
void preserve(FreeLists& lists);
void close(FreeLists& lists);

}  // namespace refiller

// Retention.cpp
namespace retention {

// Counts blocks that Boehm has made a list from.
void countTaken(size_t index, uint64_t blocks);
// An estimate of the dead blocks that were kept and have not been taken yet. Boehm counts them as in use.
uint64_t idleBytes();

// Only the thread that may collect calls these. Blocks are kept only in pieces of the heap that have been added.
void addPiece(const void* piece, size_t bytes);
// Before a collection.
void plan(bool mayKeep);
// With the world stopped, after all tracing.
void keepBlocks();

}  // namespace retention

// Roots.cpp
void installRoots();
// With the world stopped, before any tracing.
void clearDeadRoots(KeptLocals kept);
// With the world stopped, after all tracing.
void preserveFreeLists();

// Marking.cpp
void installMarking();
// Has the service thread release what the last collection swept. Calls do not overlap.
void requestRelease();

// References.cpp
namespace references {

using Visit = FunctionRef<void(void* word)>;

int createKind();
size_t cellSize(size_t objectSize);
void stampNewCell(void* cell);
// Before a collection: soft referents go if they have not been used for this long, and all go if it is negative.
void setSoftLifespan(int64_t millis);

// The world is stopped in these, which are in the order of a collection.
void beginMarking();
void pushPending();
// Visits what a marked Reference holds strongly.
void scan(void* cell, Visit visit);
void clearSoftAndWeak();
void reviveFinalizable();
void clearPhantom();

}  // namespace references

// Lifetime.cpp
namespace lifetimes {

// The world is stopped in these, which are in the order of a collection.
void pushPermanent();
bool trace();
void sweep();
void preserveDead();

// On the service thread: runs `first`, then the destructors of the lifetimes that were dead before it.
void destroyDead(FunctionRef<void()> first);

}  // namespace lifetimes
}  // namespace thresher::heap
