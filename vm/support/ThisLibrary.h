// Where the VM's own library lies in memory, from its ELF header to the end of its data.
#pragma once

// The linker defines them.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" __attribute__((visibility("hidden"))) char __ehdr_start[], _end[];

namespace thresher {

inline char* startOfVm() { return __ehdr_start; }
inline char* endOfVm() { return _end; }

}  // namespace thresher
