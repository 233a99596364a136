#include "vm/generational/Space.h"

#include <algorithm>
#include <array>
#include <utility>

#include "vm/support/Bits.h"
#include "vm/support/Fatal.h"
#include "vm/support/Machine.h"
#include "vm/support/Pages.h"
#include "vm/support/Settings.h"

namespace thresher::generational {
namespace {

constexpr uint64_t gigabyte = uint64_t{1} << 30;
// A multiple of any page size, and of the usual huge page.
constexpr size_t growthBytes = size_t{4} << 20;
// 32-bit references from here on look like no small number, text or common float, so few stack words pass for one.
constexpr uint32_t leastUnusualWord = 0x8A000000;

// More than the limit, so that a large array does not fail for want of a gap between others.
uint64_t wantedBytes(uint64_t limit) {
  constexpr uint64_t spare = uint64_t{64} << 20;
  const uint64_t affordable = std::min<uint64_t>(addressSpaceLimit(), SIZE_MAX) / 3;
  const uint64_t indexable = uint64_t{noBlock} * blockBytes;
  return std::min(std::max(std::min(3 * limit, affordable), limit) + spare, indexable);
}

}  // namespace

Space::Space(uint64_t limit) {
  uint64_t bytes = wantedBytes(limit);
  settings.compressedOops = settings.compressedOops && sizeof(void*) > sizeof(uint32_t) && reserveLow(limit, bytes);
  if (settings.compressedOops) {
    heapFormat.referenceSize = sizeof(uint32_t);
  } else if (sizeof(void*) > sizeof(uint32_t) || !reserveAt(bytes, leastUnusualWord)) {
    // Among low addresses, sizes and counts would pass for references.
    for (; !reserve(bytes, sizeof(void*) == sizeof(uint32_t) ? gigabyte : 0); bytes -= bytes / 8) {
      if (bytes < 2 * growthBytes) fatal("Could not reserve enough space for object heap");
    }
  }
  heapFormat.cardBase = cards_.start() - (start_ >> cardShift);
  VM_CHECK(heapFormat.cardBase != 0);
  old = Marks(marks_.start(), start_, 0);
  traced = Marks(marks_.start(), start_, 1);
  lastWords = {lastWords_.start(), start_, 0};

  // The lowest free block is always the next to be used, so only large cells lie past the limit.
  auto* const start = reinterpret_cast<char*>(start_);
  madvise(start, capacity_, MADV_NOHUGEPAGE);
  if (settings.hugePages) preferHugePages(start, std::min<uint64_t>(limit, capacity_));
}

// A compressed reference should also look like no half of a native pointer. The system maps downwards from about where
// the VM itself lies. The last place has room for a larger heap, and leaves 4 GB below for classes.
bool Space::reserveLow(uint64_t limit, uint64_t wanted) {
  constexpr uint32_t usual = leastUnusualWord;
  constexpr uint32_t other = 0xCC000000;
  const auto mapped = static_cast<uint32_t>(reinterpret_cast<uintptr_t>(&heapFormat));
  const uint64_t best = mapped >= usual && mapped < other ? other : usual;
  const std::array<std::pair<uint64_t, uint64_t>, 3> places{{{best << cellAlignmentShift, 2 * limit},
                                                             {uint64_t{usual} << cellAlignmentShift, 2 * limit},
                                                             {4 * gigabyte, limit + (limit / 16)}}};
  for (const auto& [hint, least] : places) {
    const uint64_t bytes = std::min(wanted, compressedAddressLimit - hint - (2 * growthBytes));
    if (bytes < std::min(least, wanted) || !reserve(bytes, hint)) continue;
    if (const uint64_t start = start_; start >= 4 * gigabyte && start + capacity_ <= compressedAddressLimit)
      return true;
    cancel();
  }
  return false;
}

bool Space::reserveAt(uint64_t bytes, uintptr_t address) {
  if (reserve(bytes, address) && cells_.start() == address) return true;
  cancel();
  return false;
}

bool Space::reserve(uint64_t bytes, uintptr_t hint) {
  capacity_ = std::min<uint64_t>(bytes, SIZE_MAX / 4 * 3) / growthBytes * growthBytes;
  const size_t blocks = capacity_ / blockBytes;
  if (cells_.reserve(capacity_ + growthBytes, hint) && marks_.reserve(capacity_ / Marks::heapBytesPerTableByte) &&
      lastWords_.reserve(capacity_ / MarkMap<1>::heapBytesPerTableByte) && cards_.reserve(capacity_ / cardBytes) &&
      facts_.reserve(blocks * sizeof(BlockFacts)) && spans_.reserve(blocks * sizeof(Span))) {
    start_ = alignUp(cells_.start(), growthBytes);
    return true;
  }
  cancel();
  return false;
}

void Space::cancel() {
  for (Reservation* each : {&cells_, &marks_, &lastWords_, &cards_, &facts_, &spans_}) each->cancel();
}

bool Space::grow(size_t blocks) {
  if (blocks > capacity_ / blockBytes) return false;
  const size_t bytes = alignUp(blocks * blockBytes, growthBytes);
  blocks = bytes / blockBytes;
  if (!cells_.commit(start_ - cells_.start() + bytes) || !marks_.commit(bytes / Marks::heapBytesPerTableByte) ||
      !lastWords_.commit(bytes / MarkMap<1>::heapBytesPerTableByte) || !cards_.commit(bytes / cardBytes) ||
      !facts_.commit(blocks * sizeof(BlockFacts)) || !spans_.commit(blocks * sizeof(Span))) {
    return false;
  }
  bytes_.store(bytes, std::memory_order_release);
  return true;
}

Span* Space::spanAround(uintptr_t address) const {
  const BlockIndex block = blockOf(address);
  const BlockIndex first = span(block).first;
  Span& found = span(first);
  return found.state != Span::State::Free && block - first < found.length ? &found : nullptr;
}

uintptr_t Space::findCell(uintptr_t word) const {
  const Span* span = contains(word) ? spanAround(word) : nullptr;
  if (span == nullptr) return 0;
  const uintptr_t cell = cellAround(*span, word);
  return old.test(cell) || (span->state == Span::State::Young && cell - firstCellOf(*span) < span->allocatedEnd) ? cell
                                                                                                                 : 0;
}

}  // namespace thresher::generational
