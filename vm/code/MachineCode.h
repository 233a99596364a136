// Executable memory. Methods are packed side by side, not a page each, which the instruction cache and TLB need.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace thresher {

constexpr size_t machineCodeAlignment = 64;

// Writable too. Empty if the system has no more.
std::span<uint8_t> allocateMachineCode(size_t bytes);
// Makes what was written there safe for every thread to run.
void publishMachineCode(std::span<uint8_t> code);
void freeMachineCode(std::span<uint8_t> code);

}  // namespace thresher
