// Boehm's kinds of cell, and what the VM adds to its marking: the roots, the References and the end of the trace.
#pragma once

#include <cstddef>

#include "vm/objects/FreeLists.h"

namespace thresher::boehm {

void installMarking();

int kindNumber(CellKind kind);
// What to ask Boehm for, and what to do with each cell before it is used.
size_t paddedSize(size_t bytes, CellKind kind);
void prepareCell(void* cell, CellKind kind);

// With the world stopped, once Boehm has marked what the roots reach.
void traceFrom(const void* cell);

}  // namespace thresher::boehm
