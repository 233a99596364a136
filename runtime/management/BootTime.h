// When the VM started, for its uptime.
#pragma once

#include <cstdint>

namespace thresher {

struct BootTime {
  int64_t wallMillis;
  int64_t monotonicMillis;
};

inline BootTime bootTime{};

}  // namespace thresher
