// The native methods of Thread, of Object's monitor, of Reference and of parking, and the JVM_* entries for threads and
// memory. They only translate: the work is in vm/threads and vm/heap.
#pragma once

namespace thresher {

void addThreadBuiltins();

}  // namespace thresher
