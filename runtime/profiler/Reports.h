// What is made of the samples. docs/tools.md has the formats. In a path, %p stands for the process's id; a file that
// cannot be created ends the process.
#pragma once

#include <string>

#include "runtime/profiler/Sampler.h"

namespace thresher::profiler {

// The split of the processor time, on standard error.
Report* newTimesReport();
// Collapsed stacks, for flame graphs.
Report* newStacksReport(const std::string& path);
// Each sample, compilation and deoptimisation, with its time.
Report* newLogReport(const std::string& path);

}  // namespace thresher::profiler
