// The roots. Those that a thread may change while it is safe change only under the collector's lock.
#include "vm/heap/Roots.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "vm/heap/Collector.h"
#include "vm/safepoints/Safepoints.h"
#include "vm/support/Fatal.h"

namespace thresher::heap {
namespace {

// Stands before each piece of root memory, in a ring.
struct alignas(std::max_align_t) RootHeader {
  RootHeader* previous;
  RootHeader* next;
  size_t bytes;
};

RootHeader ring{&ring, &ring, 0};
auto& allFreeLists = *new std::vector<FreeLists*>;
uint64_t allocatedByRemoved = 0;
ThreadRoots* threadRoots = nullptr;
auto& tenured = *new std::vector<const void*>;

constexpr int64_t softMillisPerFreeMegabyte = 1000;

void empty(FreeLists& lists) {
  lists.recall();
  for (size_t index = 0; index < FreeLists::count; index++) {
    if (lists.each[index].head == 0) continue;
    const uint64_t left = collector().bytesLeftIn(lists.each[index].head, index);
    lists.takenBytes -= left;
    collector().giveBack(std::exchange(lists.each[index].head, 0), left);
  }
  lists.reserved = {};
  lists.refills = {};
}

}  // namespace

namespace roots {

void prepare(Effort effort) {
  const auto freeMegabytes = static_cast<int64_t>(minus(heapLimit(), collector().usage().old) / megabyte);
  references::setSoftLifespan(effort == Effort::Most ? -1 : freeMegabytes * softMillisPerFreeMegabyte);
  for (FreeLists* lists : allFreeLists) empty(*lists);
  if (threadRoots == nullptr) return;
  const KeptLocals kept = effort == Effort::Most ? KeptLocals::Live : KeptLocals::All;
  threadRoots->prepare(effort == Effort::Inspecting ? std::nullopt : std::optional(kept));
}

void forEachRange(FunctionRef<void(const void*, size_t, bool)> visit) {
  const void* pending = references::pending();
  visit(static_cast<const void*>(&pending), sizeof pending, false);
  for (RootHeader* header = ring.next; header != &ring; header = header->next) visit(header + 1, header->bytes, false);
  if (threadRoots != nullptr)
    threadRoots->forEachRange([&](const void* start, size_t bytes) { visit(start, bytes, false); });
  forEachStackRange([&](uintptr_t low, uintptr_t high) { visit(reinterpret_cast<void*>(low), high - low, true); });
}

void takeTenured(FunctionRef<void(const void*)> visit) {
  for (const void* cell : std::exchange(tenured, {})) visit(cell);
}

}  // namespace roots

void tenure(const void* cell) {
  withoutCollection([&] { tenured.push_back(cell); });
}

void setThreadRoots(ThreadRoots& roots) {
  withoutCollection([&] { threadRoots = &roots; });
}

void addFreeLists(FreeLists& lists) {
  withoutCollection([&] { allFreeLists.push_back(&lists); });
}

void removeFreeLists(FreeLists& lists) {
  withoutCollection([&] {
    empty(lists);
    allocatedByRemoved += std::exchange(lists.takenBytes, 0);
    std::erase(allFreeLists, &lists);
  });
}

uint64_t allocatedBytes(const FreeLists& lists) {
  uint64_t bytes = lists.takenBytes;
  for (size_t index = 0; index < FreeLists::count; index++) {
    const uintptr_t head = lists.each[index].head | (lists.borrower != nullptr ? lists.borrower->each[index].head : 0);
    if (head != 0) bytes -= collector().bytesLeftIn(head, index);
  }
  return bytes;
}

uint64_t allocatedBytes() {
  uint64_t bytes = 0;
  withoutCollection([&] {
    bytes = allocatedByRemoved;
    for (const FreeLists* lists : allFreeLists) bytes += allocatedBytes(*lists);
  });
  return bytes;
}

void* allocateRoots(size_t bytes) {
  auto* header = static_cast<RootHeader*>(std::calloc(1, sizeof(RootHeader) + bytes));
  if (header == nullptr) fatal("no native memory for {} bytes of roots", bytes);
  withoutCollection([&] {
    *header = {&ring, ring.next, bytes};
    ring.next->previous = header;
    ring.next = header;
  });
  return header + 1;
}

void freeRoots(void* roots) {
  if (roots == nullptr) return;
  RootHeader* header = static_cast<RootHeader*>(roots) - 1;
  withoutCollection([&] {
    header->previous->next = header->next;
    header->next->previous = header->previous;
  });
  std::free(header);
}

}  // namespace thresher::heap
