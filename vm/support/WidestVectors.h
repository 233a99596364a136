// Runs a loop with the widest vector registers of this processor, as the C library does. The loop is compiled once for
// each width: `Loop::run<bytes>` must be always inlined, and so must all that it calls.
#pragma once

#include <cstddef>

namespace thresher {

constexpr size_t narrowestVector = 16;
constexpr size_t widestVector = 64;

#ifdef __x86_64__
template <class Loop, class... Arguments>
[[gnu::target("avx2")]] auto runWithAvx2(Arguments... arguments) {
  return Loop::template run<widestVector / 2>(arguments...);
}

template <class Loop, class... Arguments>
[[gnu::target("avx512f,avx512bw,avx512vl,avx512vbmi")]] auto runWithAvx512(Arguments... arguments) {
  return Loop::template run<widestVector>(arguments...);
}
#endif

template <class Loop, class... Arguments>
auto runWithWidestVectors(Arguments... arguments) {
#ifdef __x86_64__
  // Processors from before VBMI2 lower their clock for AVX-512.
  if (__builtin_cpu_supports("avx512vbmi2")) return runWithAvx512<Loop>(arguments...);
  if (__builtin_cpu_supports("avx2")) return runWithAvx2<Loop>(arguments...);
#endif
  return Loop::template run<narrowestVector>(arguments...);
}

}  // namespace thresher
