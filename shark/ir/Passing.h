// How compiled code hands its values over at an exit: in an array of slots, whose first holds the exit's number.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "shark/ir/Node.h"

namespace thresher::shark {

// A value is passed as the code is likely to hold it, so that no second form of it stays in a register. All but the
// first are 32 bits at the start of their slot, as the exit's number is.
enum class PassedForm : uint8_t { Whole, Half, Compressed };

inline PassedForm passedFormOf(const Node& value, const Layout& layout) {
  if (value.type == Type::Int) return PassedForm::Half;
  if (value.type != Type::Reference) return PassedForm::Whole;
  if (layout.wordSize < sizeof(Slot)) return PassedForm::Half;
  const bool isLoaded = value.op == Op::LoadField || value.op == Op::LoadElement;
  return isLoaded && layout.referenceSize < layout.wordSize ? PassedForm::Compressed : PassedForm::Whole;
}

// The index of the slot that follows these values.
inline size_t slotAfter(std::span<Node* const> passed) {
  size_t slot = 1;
  for (const Node* value : passed) slot += passedSlots(value->type);
  return slot;
}

}  // namespace thresher::shark
