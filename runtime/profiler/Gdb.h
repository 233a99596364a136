// gdb's interface for generated code: it reads a list of ELF files from the process's memory.
#pragma once

namespace thresher::profiler {

// Lists the code that is placed from now on.
void describeCodeToGdb();

}  // namespace thresher::profiler
