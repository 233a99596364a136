// A callee saves the callee-saved registers in its own frame, where the collector finds them. So before each
// safepoint, those that may hold a dead reference are overwritten. Any other value will do, and every target can copy
// its stack pointer.
#pragma once

namespace llvm {
class MachineFunction;
}

namespace thresher::shark {

// After register allocation, and before the prologue is made.
void overwriteDeadRegisters(llvm::MachineFunction& function);

}  // namespace thresher::shark
