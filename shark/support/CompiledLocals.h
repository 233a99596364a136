// A debugger's access to the locals of compiled frames (passes/Homes.cpp). The frame's thread is the caller, or the
// world is stopped. `depth` counts the inlined frames of a record from the innermost.
//
// Setting a local, or reading one whose object was removed, opens the frame: its code is made stale, and what the
// debugger has set or been shown is kept for when the frame leaves, which it does as its call returns.
#pragma once

#include <optional>

#include "vm/heap/Roots.h"
#include "vm/objects/Object.h"
#include "vm/threads/Frame.h"

namespace thresher::shark {

// Nothing where the code has not stored it.
std::optional<Slot> readLocal(Frame& record, size_t depth, size_t slot);
// False unless the frame is inside a call.
bool writeLocal(Frame& record, size_t depth, size_t slot, Slot value);

struct OpenedFrame {
  RootVector<Object*> objects;                  // see Rebuilding
  RootVector<std::pair<size_t, Slot>> changes;  // to the exit's values, in order
};

// For a frame that is leaving.
OpenedFrame takeOpened(const Frame& record);

}  // namespace thresher::shark
