// One thread's share of a trace: a stack of marked cells that are still to be scanned.
//
// A young trace marks young cells as old, and stops at old ones. While the whole heap is being traced too, it shades:
// what it promotes counts as traced, and the old cells that it meets are left in `shaded` for that other trace. A whole
// trace marks old cells as traced and stops at young ones, so it can run beside the program.
//
// A young trace that evacuates has slots on its stack instead of the cells that they refer to, and updates them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "vm/generational/Evacuator.h"
#include "vm/generational/Space.h"
#include "vm/heap/Statistics.h"

namespace thresher {

class Object;

namespace generational {

class Marker {
 public:
  enum class Evacuation : uint8_t {
    None,
    Moving,
    Done,  // nothing more moves, but a slot may still refer to where an object was
  };

  struct Mode {
    heap::Scope scope;
    Evacuation evacuation = Evacuation::None;
    bool shades = false;
    bool discovers = true;  // otherwise a Reference holds its referent strongly
    bool isShared = false;  // other threads are marking too
  };

  // A cell's address, or one with a tag: a slot, a card, or the rest of a large array.
  using Work = uintptr_t;

  Marker(const Space& space, Allocator& allocator, Mode mode)
      : mode(mode), evacuator(space, allocator), space_(space) {}

  // Of the start of a cell in use, or of an address outside the heap. The cell stays where it is.
  void mark(const void* cell);
  // In a pause: of every cell that the range may point into.
  void markRange(const void* start, size_t bytes, bool isStack);
  // In a pause: cleans every card, and queues the dirty ones that may hold old cells.
  void takeDirtyCards();

  // Scans about so many cells. Gives whether the stack is then empty.
  bool drain(size_t quantum = SIZE_MAX);
  // Takes over the other's stack and findings.
  void absorb(Marker& other);

  Mode mode;
  std::vector<Work> stack;
  std::vector<Work> shaded;
  // The cards on which shading has passed over cells that the whole trace has not reached. Those may be dead, and must
  // not keep alive the old cells that they refer to.
  std::vector<Work> deferred;
  // Scanned cells that were met while objects were moving. Their words may point into spans that are being made.
  std::vector<Work> postponed;
  std::vector<Object*> discovered;
  Evacuator evacuator;

 private:
  template <class Bits, heap::Scope scope, bool evacuates>
  friend class Scanner;

  template <class Action>
  auto withScanner(const Action& action);

  const Space& space_;
};

}  // namespace generational
}  // namespace thresher
