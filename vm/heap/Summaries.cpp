#include "vm/heap/Summaries.h"

#include <algorithm>

#include "vm/heap/Collector.h"
#include "vm/objects/ReferenceSlot.h"
#include "vm/support/Bits.h"

namespace thresher::heap {

void addCandidates(Candidates& candidates, const void* start, size_t bytes, bool isStack) {
  const auto consider = [&](const void* address) {
    if (address != nullptr && contains(address)) candidates.push_back(reinterpret_cast<uintptr_t>(address));
  };
  const bool mayBeCompressed = isStack && compressesReferences();
  const uintptr_t end = reinterpret_cast<uintptr_t>(start) + bytes;
  for (uintptr_t at = alignUp(end - bytes, sizeof(void*)); at + sizeof(void*) <= end; at += sizeof(void*)) {
    const uintptr_t word = *reinterpret_cast<const uintptr_t*>(at);
    consider(reinterpret_cast<void*>(word));
    if (!mayBeCompressed) continue;
    for (const unsigned shift : {0, 32}) consider(decompress(static_cast<uint32_t>(uint64_t{word} >> shift)));
  }
}

void* summarize(Candidates& candidates) {
  for (uintptr_t& address : candidates) address = reinterpret_cast<uintptr_t>(collector().cellAround(address));
  std::erase(candidates, 0);
  std::ranges::sort(candidates);
  candidates.erase(std::ranges::unique(candidates).begin(), candidates.end());
  void* summary = takeCell(std::max<size_t>(candidates.size(), 1) * sizeof(void*), CellKind::Scanned);
  if (summary != nullptr) std::ranges::copy(candidates, static_cast<uintptr_t*>(summary));
  return summary;
}

}  // namespace thresher::heap
