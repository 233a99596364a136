// What -XX:+SharkPrintStatistics reports. A program gives the same output whether or not it is compiled, so this is how
// a test learns that it was.
#pragma once

#include <string_view>

#include "shark/driver/Task.h"

namespace thresher::shark {

void countCompilation();
void countCacheHit();
// Also prints the method and the reason at once, in case the process does not end in order.
void countRefusal(const Task& task, std::string_view reason);

void printStatistics();

}  // namespace thresher::shark
