// The file in which Linux's perf looks for the names of generated code.
#pragma once

namespace thresher::profiler {

// Lists the code that is placed from now on.
void writePerfMap();

}  // namespace thresher::profiler
