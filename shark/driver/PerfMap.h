// The file in which Linux's perf looks for the names of generated code.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "shark/oracle/History.h"

namespace thresher::shark {

void addToPerfMap(std::span<const uint8_t> code, std::string_view name, Tier tier);

}  // namespace thresher::shark
