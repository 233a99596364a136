// What programs are told of the processor's vectors. It only guides their choices: Shark compiles any species rightly
// for any processor, and code that has folded one is reused only where the oracle finds the same.
#pragma once

#include <cstdint>

namespace thresher::shark {

// Of the machine, found without LLVM. One that has no vectors is given 16 bytes, which LLVM splits.
uint64_t hostVectorBytes();
bool hostFusesMultiplyAdd();

// The Vector API's preferred size: -XX:MaxVectorSize, or less if -XX:SharkCPU has less. That opens LLVM.
uint64_t preferredVectorBytes();

}  // namespace thresher::shark
