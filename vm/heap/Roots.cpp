// The roots. Those that a thread may change while it is safe change only under Boehm's lock.
#include "vm/heap/Roots.h"

#include <algorithm>
#include <cstdlib>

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
ThreadRoots* threadRoots = nullptr;

void pushLikeStack(const void* start, size_t bytes) {
  char* begin = static_cast<char*>(const_cast<void*>(start));
  GC_push_all_eager(begin, begin + bytes);
}

void GC_CALLBACK pushRoots() {
  lifetimes::pushPermanent();
  references::pushPending();
  for (RootHeader* header = ring.next; header != &ring; header = header->next) pushLikeStack(header + 1, header->bytes);
  if (threadRoots != nullptr)
    threadRoots->forEachRange([](const void* start, size_t bytes) { pushLikeStack(start, bytes); });
  forEachStackRange([](uintptr_t low, uintptr_t high) { pushLikeStack(reinterpret_cast<void*>(low), high - low); });
}

}  // namespace

void installRoots() { GC_set_push_other_roots(pushRoots); }

void setThreadRoots(ThreadRoots& roots) {
  withoutCollection([&] { threadRoots = &roots; });
}

void clearDeadRoots(KeptLocals kept) {
  withoutCollection([&] {
    if (threadRoots != nullptr) threadRoots->clearDead(kept);
  });
}

void preserveFreeLists() {
  for (FreeLists* lists : allFreeLists) refiller::preserve(*lists);
}

void addFreeLists(FreeLists& lists) {
  withoutCollection([&] { allFreeLists.push_back(&lists); });
}

void removeFreeLists(FreeLists& lists) {
  refiller::close(lists);
  withoutCollection([&] { std::erase(allFreeLists, &lists); });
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
