// Samples the process by its processor time, at whatever instruction a thread has reached: no sample waits for a poll.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace thresher::profiler {

enum class Activity : uint8_t { Zero, QuickCode, OptimizedCode, Native, Compilers, Collector };
constexpr size_t activityCount = static_cast<size_t>(Activity::Collector) + 1;

struct Sample {
  int64_t nanoTime;
  Activity activity;
  // Outermost first. What was inlined into the running code counts as that code's own method.
  std::vector<std::string> methods;
  bool isCut;        // the outermost are missing
  bool isInRuntime;  // compiled code has called a function of the VM's or the C library's
};

// Calls do not overlap.
class Report {
 public:
  virtual ~Report() = default;
  virtual void add(const Sample& sample) = 0;
  // The process is exiting.
  virtual void finish() = 0;
};

void startSampling(const std::vector<Report*>& reports);

}  // namespace thresher::profiler
