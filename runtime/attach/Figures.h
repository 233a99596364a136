// What jstat shows, under HotSpot's names.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace thresher::attach {

// The same names each time, in the same order. Times are in nanoseconds.
std::vector<std::pair<std::string_view, int64_t>> currentFigures();

}  // namespace thresher::attach
