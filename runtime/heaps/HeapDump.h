// Heap dumps, in the HPROF format that memory analysers read.
#pragma once

#include <string>

namespace thresher {

struct DumpOutcome {
  bool isWritten;
  std::string text;  // for the user
};

// Collects, and writes the live objects to a new file that only its owner can read. The memory that this takes grows
// with the classes and the threads, not with the objects. A file that could not be finished is removed.
DumpOutcome dumpHeap(const std::string& path, bool overwrites = false);

}  // namespace thresher
