// Executable memory. Methods are packed side by side, not a page each, which the instruction cache and TLB need.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace thresher {

constexpr size_t machineCodeAlignment = 64;

// Writable too. Empty if the system has no more.
std::span<uint8_t> allocateMachineCode(size_t bytes);
// What was written there is safe for every thread to run once it has been flushed, and then published.
void flushMachineCode(std::span<uint8_t> code);
void publishMachineCode();
void freeMachineCode(std::span<uint8_t> code);

}  // namespace thresher
