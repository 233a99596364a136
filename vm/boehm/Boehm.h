// Boehm's interface, bound to a copy of the library that only the VM sees. Boehm is one collector to a loaded library,
// so a JNI library or a host program that uses it would otherwise share the VM's heap and settings.
//
// Each function is hidden by a pointer of the same name. Nothing links to the library, so one that Boehm.def lacks is
// an error when the VM is linked.
#pragma once

#define GC_THREADS
#define GC_NO_THREAD_REDIRECTS
#include <gc/gc.h>
#include <gc/gc_inline.h>
#include <gc/gc_mark.h>

namespace thresher {

// NOLINTNEXTLINE(bugprone-macro-parentheses): it is a name
#define BOEHM(name) inline decltype(&::name) name = nullptr;
#include "vm/boehm/Boehm.def"
#undef BOEHM

}  // namespace thresher

namespace thresher::boehm {

// Opens the copy in settings.vmDirectory, and starts it. It knows no thread but its markers, so it sends no signal, and
// it collects only when it is told to.
void start();

inline void* const* leastHeapAddress = nullptr;
inline void* const* greatestHeapAddress = nullptr;

inline bool mayBeInHeap(const void* word) { return word >= *leastHeapAddress && word <= *greatestHeapAddress; }

}  // namespace thresher::boehm
