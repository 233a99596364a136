// Ways for Zero to call a method without a frame. Many calls are of getters and of empty methods, whose frames would
// cost more than their work. Such a call is not counted, so those methods are compiled only if compiled code calls
// them.
#pragma once

#include <bit>
#include <cstdint>

#include "vm/objects/Method.h"

namespace thresher {
class Thread;
}

namespace thresher::zero {

// What Method::shortcut holds.
struct Shortcut {
  // Object's constructor is as good as empty, unless there is a finalizer to register.
  enum Kind : uint8_t { None, Leaf, Empty, Constructor, Getter };

  static Shortcut of(const Method& method) {
    return std::bit_cast<Shortcut>(method.shortcut.load(std::memory_order_relaxed));
  }

  Kind kind;
  // Of the field of the first argument that a getter returns.
  BasicType type = BasicType::Void;
  uint16_t offset = 0;
};

// Before a method first runs. True if that has given it a leaf.
bool adoptLeaf(Method& method);
// Gives Leaf::refused, whatever the type of the result, if the method must run.
Slot callLeaf(Thread& thread, const Method& method, const Slot* arguments);

// For a method that has run. The world must not stop meanwhile.
void adoptShortcut(Method& method);

}  // namespace thresher::zero
