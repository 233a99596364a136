// Makes a function's FrameMap, from the liveness of its stack slots in the machine code.
//
// A spill slot is dead where no path reads it before writing it, and so is an argument that came on the stack, which
// the callee owns. An alloca is dead until its address is first used, and padding always. All else, such as saved
// registers, is left alone.
#pragma once

#include <llvm/ADT/BitVector.h>

#include <map>
#include <optional>
#include <vector>

#include "vm/code/FrameMap.h"

namespace llvm {
class MachineFunction;
}

namespace thresher::shark {

class DeadSlots {
 public:
  // After register allocation, while instructions still name their slots.
  explicit DeadSlots(const llvm::MachineFunction& function);

  // Once the slots have their offsets.
  [[nodiscard]] FrameMap mapOf(const llvm::MachineFunction& function) const;

 private:
  int firstSlot_;  // the frame index of bit 0 in these sets
  llvm::BitVector arguments_;
  llvm::BitVector keptEverywhere_;
  std::map<uint32_t, llvm::BitVector> kept_;  // by site
  std::optional<int> record_;
};

}  // namespace thresher::shark
