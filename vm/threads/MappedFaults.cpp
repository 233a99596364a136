#include "vm/threads/MappedFaults.h"

#include <sched.h>
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <condition_variable>
#include <mutex>

#include "vm/support/Pages.h"
#include "vm/threads/Registry.h"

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

// Only threads that will get an error may see a stand-in. The others wait at a poll while there are such threads.
std::atomic<unsigned> standInUsers{0};  // changes under the lock
auto& standInsGone = *new std::condition_variable;

void holdOtherThreads(Thread& thread) {
  {
    const std::scoped_lock lock(standInMutex);
    standInUsers++;
    thread.usesStandIns = true;
  }
  registry::forEachContext([](Thread& other) { other.stackLimit = pollRequested; });
  registry::forEachContext([](Thread& other) {
    while (other.mutator.safeTop == 0 && !other.usesStandIns) sched_yield();
  });
}

}  // namespace

bool absorbMappedFault(Thread& thread, void* address) {
  if (thread.mutator.isSafe()) return false;
  if (!thread.usesStandIns) holdOtherThreads(thread);
  void* page = pageOf(address);
  const std::scoped_lock lock(standInMutex);
  if (std::ranges::find(standIns, page, &StandIn::page) == standIns.end()) {
    StandIn& oldest = standIns[standInsUsed++ % standIns.size()];
    oldest.uncover();
    if (!oldest.cover(page)) return false;
  }
  thread.hasMappedFault = true;
  return true;
}

void leaveStandIns(Thread& thread) {
  if (!thread.usesStandIns) return;
  const std::scoped_lock lock(standInMutex);
  thread.usesStandIns = false;
  if (standInUsers == 1) {
    for (StandIn& each : standIns) each.uncover();
    standInsGone.notify_all();
  }
  standInUsers--;
}

void awaitStandInsGone() {
  while (standInUsers != 0) {
    whileBlocked([] {
      std::unique_lock lock(standInMutex);
      standInsGone.wait(lock, [] { return standInUsers == 0; });
    });
  }
}

}  // namespace thresher
