// The Vector API's sine, exponential and the like. The JDK for x86-64 ships a library of them, which HotSpot calls too.
// They are as accurate as Math's must be, but need not give the same last bit.
#pragma once

#include <cstddef>
#include <string_view>

namespace thresher::shark {

// By its name in Math, for a vector of 16 bytes or more. It takes one or two in registers, so the result is null unless
// each back end that this VM may use compiles for a processor that has them.
void* findLaneFunction(std::string_view name, bool isDouble, size_t bytes);

}  // namespace thresher::shark
