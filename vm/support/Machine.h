// What the machine gives this process: its memory and processors, as far as control groups allow.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace thresher {

struct GroupLimits {
  uint64_t memory = UINT64_MAX;  // bytes
  uint64_t processors = UINT64_MAX;
};

// The tightest limits of the process's control groups (v1 or v2) and of their ancestors. `root` is put before
// each path.
GroupLimits controlGroupLimits(const std::string& root = {});

uint64_t physicalMemory();
// `ulimit -v`, in bytes.
uint64_t addressSpaceLimit();
// Those that the process may be scheduled on.
uint64_t schedulableProcessors();

std::optional<std::string> readFile(const std::string& path);

}  // namespace thresher
