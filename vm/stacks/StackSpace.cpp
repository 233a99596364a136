#include "vm/stacks/StackSpace.h"

#include <sys/mman.h>

#include <algorithm>

#include "vm/support/Bits.h"
#include "vm/support/Fatal.h"
#include "vm/support/Pages.h"

namespace thresher {
namespace {

constexpr size_t fewestSlotsMapped = 16;
// Left for the rest of the process, where address space is short.
constexpr size_t marginBytes = size_t{256} << 20;

// The kernel frees a page table only when all that it covers is unmapped. So slots are aligned to that, unless they
// are so much smaller that tables hardly count, or address space is too scarce to spend on it.
size_t alignmentFor(size_t slotBytes) {
  const size_t coveredByTable = pageSize() / sizeof(uint64_t) * pageSize();
  return sizeof(void*) == sizeof(uint64_t) && coveredByTable <= 4 * slotBytes ? coveredByTable : pageSize();
}

std::byte* mapZeros(std::byte* place, size_t bytes) {
  constexpr int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
  void* start = mmap(place, bytes, PROT_READ | PROT_WRITE, place != nullptr ? flags | MAP_FIXED : flags, -1, 0);
  if (start == MAP_FAILED) return nullptr;
  madvise(start, bytes, MADV_NOHUGEPAGE);
  return static_cast<std::byte*>(start);
}

}  // namespace

StackSpace::StackSpace(size_t leastSlotBytes, size_t mostSlots)
    : alignment_(alignmentFor(leastSlotBytes)),
      slotBytes_(alignUp(leastSlotBytes, alignment_)),
      mostSlots_(mostSlots) {}

bool StackSpace::map(size_t slots) {
  if (slots > (SIZE_MAX - marginBytes) / slotBytes_) return false;
  const size_t bytes = slots * slotBytes_;
  std::byte* const start = mapZeros(nullptr, bytes + marginBytes);
  if (start == nullptr) return false;
  const size_t excess = (reinterpret_cast<uintptr_t>(start) + marginBytes) % alignment_;
  std::byte* const first = start + marginBytes - excess;
  munmap(start, first - start);
  if (excess != 0) munmap(first + bytes, excess);
  untaken_.emplace_back(first, bytes);
  mapped_ += slots;
  return true;
}

size_t StackSpace::grow() {
  for (size_t slots = std::min(std::max(fewestSlotsMapped, mapped_ / 4), mostSlots_ - mapped_); slots > 0; slots /= 2) {
    if (map(slots)) return slots;
  }
  return 0;
}

std::byte* StackSpace::take() {
  VM_CHECK(!untaken_.empty());
  std::span<std::byte>& rest = untaken_.back();
  std::byte* slot = rest.data();
  rest = rest.subspan(slotBytes_);
  if (rest.empty()) untaken_.pop_back();
  return slot;
}

void StackSpace::release(std::span<std::byte*> slots) const {
  std::ranges::sort(slots);
  for (auto first = slots.begin(); first != slots.end();) {
    auto end = first + 1;
    while (end != slots.end() && *end == end[-1] + slotBytes_) ++end;
    VM_CHECK(mapZeros(*first, (end - first) * slotBytes_) != nullptr);
    first = end;
  }
}

}  // namespace thresher
