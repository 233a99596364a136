#include "shark/driver/Statistics.h"

#include <fmt/core.h>

#include <atomic>
#include <cstdio>
#include <string>

#include "shark/driver/Installation.h"
#include "vm/support/Settings.h"

namespace thresher::shark {
namespace {

std::atomic<uint32_t> compilationCount{0};
std::atomic<uint32_t> cacheHitCount{0};
std::atomic<uint32_t> refusalCount{0};

void printStatistic(const std::string& line) {
  if (settings.printStatistics) std::fputs(fmt::format("Shark: {}\n", line).c_str(), stderr);
}

}  // namespace

void countCompilation() { compilationCount++; }
void countCacheHit() { cacheHitCount++; }

void countRefusal(const Task& task, std::string_view reason) {
  refusalCount++;
  printStatistic(fmt::format("refused {}: {}", nameOf(task), reason));
}

void printStatistics() {
  printStatistic(fmt::format("{} compiled, {} from the cache, {} refused", compilationCount.load(),
                             cacheHitCount.load(), refusalCount.load()));
}

}  // namespace thresher::shark
