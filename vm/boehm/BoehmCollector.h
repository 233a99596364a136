// Boehm's collector: conservative throughout, with no generations, no barrier and no compression. It shares nothing
// with the generational one but vm/heap, so it serves as a second opinion.
#pragma once

#include "vm/heap/Collector.h"

namespace thresher::boehm {

// Once in a process.
heap::Collector& createCollector();

}  // namespace thresher::boehm
