#include "vm/threads/MappedFaults.h"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <mutex>

#include "vm/support/Pages.h"
#include "vm/threads/Thread.h"

namespace thresher {
namespace {

struct StandIn {
  void* page = nullptr;
  void* original = nullptr;  // where the file's page is meanwhile

  bool cover(void* faulted) {
    // The first way needs a shared mapping, and the second Linux 5.13.
    original = mremap(faulted, 0, pageSize(), MREMAP_MAYMOVE);
    if (original == MAP_FAILED) {
      original = mremap(faulted, pageSize(), pageSize(), MREMAP_MAYMOVE | MREMAP_DONTUNMAP, nullptr);
    }
    if (original == MAP_FAILED) return false;
    page = faulted;
    return mmap(page, pageSize(), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == page;
  }

  void uncover() {
    if (page == nullptr) return;
    mremap(original, pageSize(), pageSize(), MREMAP_MAYMOVE | MREMAP_FIXED, std::exchange(page, nullptr));
  }
};

// The handler may take this lock, since only Java code faults, and that never holds it. A long copy faults on page
// after page: the oldest stand-in then makes room.
std::mutex standInMutex;
std::array<StandIn, 64> standIns;
size_t standInsUsed = 0;

thread_local std::atomic<bool> faulted{false};

}  // namespace

bool absorbMappedFault(Thread& thread, void* address) {
  if (thread.mutator.isSafe()) return false;
  void* page = pageOf(address);
  const std::scoped_lock lock(standInMutex);
  if (std::ranges::find(standIns, page, &StandIn::page) == standIns.end()) {
    StandIn& oldest = standIns[standInsUsed++ % standIns.size()];
    oldest.uncover();
    if (!oldest.cover(page)) return false;
  }
  faulted = true;
  thread.stackLimit = pollRequested;
  return true;
}

bool hasMappedFault() { return faulted; }

void settleMappedFaults() {
  const std::scoped_lock lock(standInMutex);
  for (StandIn& each : standIns) each.uncover();
  faulted = false;
}

}  // namespace thresher
