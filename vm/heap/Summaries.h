// A stack that is not running need not be scanned again and again. Its summary is a Scanned cell with the address of
// each cell that the stack may refer to, and is traced, aged and freed like any other. It is made at the start of the
// first pause after the stack has run, since only in a pause is it known which cell an address is in.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace thresher::heap {

// Addresses that may be anywhere in a cell, or in none.
using Candidates = std::vector<uintptr_t>;

// Adds those that a conservative scan of the range would consider.
void addCandidates(Candidates& candidates, const void* start, size_t bytes, bool isStack);

// In ThreadRoots::prepare. Leaves only the cells' own addresses in `candidates`. Null if there is no room.
void* summarize(Candidates& candidates);

}  // namespace thresher::heap
