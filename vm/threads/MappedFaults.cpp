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

struct ZeroPage {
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

// The signal handler may take this lock, since only Java code faults, and that never holds it. A long copy faults on
// page after page, so the oldest entry is then reused.
std::mutex zeroPageMutex;
std::array<ZeroPage, 64> zeroPages;
size_t zeroPagesUsed = 0;

// Only threads that will get an error may see the zeros. The others wait at a poll while there are such threads.
std::atomic<unsigned> zeroPageUsers{0};  // changes under the lock
auto& zeroPagesGone = *new std::condition_variable;

void holdOtherThreads(Thread& thread) {
  {
    const std::scoped_lock lock(zeroPageMutex);
    zeroPageUsers++;
    thread.usesZeroPages = true;
  }
  registry::forEachContext([](Thread& other) { other.stackLimit = pollRequested; });
  registry::forEachContext([](Thread& platform) {
    for (;; sched_yield()) {
      Thread& other = *platform.mounted;
      other.stackLimit = pollRequested;
      if ((other.mutator.safeTop != 0 || other.usesZeroPages) && platform.mounted == &other) break;
    }
  });
}

}  // namespace

bool absorbMappedFault(Thread& thread, void* address) {
  if (thread.mutator.isSafe()) return false;
  if (!thread.usesZeroPages) holdOtherThreads(thread);
  void* page = pageOf(address);
  const std::scoped_lock lock(zeroPageMutex);
  if (std::ranges::find(zeroPages, page, &ZeroPage::page) == zeroPages.end()) {
    ZeroPage& oldest = zeroPages[zeroPagesUsed++ % zeroPages.size()];
    oldest.uncover();
    if (!oldest.cover(page)) return false;
  }
  thread.hasMappedFault = true;
  return true;
}

void releaseZeroPages(Thread& thread) {
  if (!thread.usesZeroPages) return;
  const std::scoped_lock lock(zeroPageMutex);
  thread.usesZeroPages = false;
  if (zeroPageUsers == 1) {
    for (ZeroPage& each : zeroPages) each.uncover();
    zeroPagesGone.notify_all();
  }
  zeroPageUsers--;
}

void awaitZeroPagesGone() {
  while (zeroPageUsers != 0) {
    whileBlocked([] {
      std::unique_lock lock(zeroPageMutex);
      zeroPagesGone.wait(lock, [] { return zeroPageUsers == 0; });
    });
  }
}

}  // namespace thresher
