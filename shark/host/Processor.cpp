#include "shark/host/Processor.h"

#include <algorithm>
#include <memory>

#include "shark/host/Plugin.h"
#include "vm/safepoints/Safepoints.h"
#include "vm/support/Settings.h"

namespace thresher::shark {
namespace {

// Only x86's grow wider than 16 bytes. These two features bring the wider ones for every type of lane.
uint64_t vectorBytesWith(bool hasAvx512, bool hasAvx2) { return hasAvx512 ? 64 : (hasAvx2 ? 32 : 16); }

uint64_t namedProcessorsVectorBytes() {
  const auto turn = shareLlvm();
  std::string error;
  const std::unique_ptr<Backend> backend(openPlugin(error));
  if (backend == nullptr) return hostVectorBytes();
  const std::string features = " " + backend->features() + " ";
  const auto has = [&](const char* feature) { return features.find(feature) != std::string::npos; };
  return vectorBytesWith(has(" avx512bw "), has(" avx2 "));
}

}  // namespace

#if defined(__x86_64__) || defined(__i386__)
uint64_t hostVectorBytes() {
  return vectorBytesWith(__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq"),
                         __builtin_cpu_supports("avx2"));
}
bool hostFusesMultiplyAdd() { return __builtin_cpu_supports("fma"); }
#else
uint64_t hostVectorBytes() { return vectorBytesWith(false, false); }
#if defined(__arm__) || defined(__mips__)
bool hostFusesMultiplyAdd() { return false; }
#else
bool hostFusesMultiplyAdd() { return true; }
#endif
#endif

uint64_t preferredVectorBytes() {
  if (settings.cpu.empty()) return settings.maxVectorSize;
  uint64_t bytes = 0;
  whileBlocked([&] {
    static const uint64_t named = namedProcessorsVectorBytes();
    bytes = named;
  });
  return std::min(bytes, settings.maxVectorSize);
}

}  // namespace thresher::shark
