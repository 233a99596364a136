// The native methods of threads and continuations, of Object's monitor, of Reference and of parking, and the JVM_*
// entries for threads and memory. They only translate: the work is in vm/threads and vm/heap.
#pragma once

namespace thresher {

void addThreadBuiltins();
void addContinuationBuiltins();

}  // namespace thresher
