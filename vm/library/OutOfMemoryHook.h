#pragma once

namespace thresher {

// Set at boot. It is told of each OutOfMemoryError from the heap before that is raised, and must not touch the heap.
inline void (*outOfMemoryHook)(const char* message) = nullptr;

}  // namespace thresher
