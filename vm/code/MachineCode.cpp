#include "vm/code/MachineCode.h"

#include <sys/mman.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <set>
#include <utility>

#include "vm/code/Observers.h"
#include "vm/safepoints/Safepoints.h"
#include "vm/support/Bits.h"
#include "vm/support/Membarrier.h"
#include "vm/support/Pages.h"
#include "vm/support/Settings.h"

namespace thresher {
namespace {

constexpr size_t chunkSize = size_t{16} << 20;

// The free ranges. No two touch: a new one is joined with its neighbours.
class Holes {
 public:
  // From the smallest hole that is large enough, and the lowest of those. Empty if there is none.
  std::span<uint8_t> take(size_t bytes) {
    const auto hole = bySize_.lower_bound({bytes, 0});
    if (hole == bySize_.end()) return {};
    const auto [size, start] = *hole;
    remove(byStart_.find(start));
    if (size > bytes) insert(start + bytes, size - bytes);
    return {reinterpret_cast<uint8_t*>(start), bytes};
  }

  void add(std::span<uint8_t> range) {
    auto start = reinterpret_cast<uintptr_t>(range.data());
    uintptr_t end = start + range.size();
    if (const auto above = byStart_.find(end); above != byStart_.end()) end += remove(above);
    if (auto below = byStart_.lower_bound(start); below != byStart_.begin()) {
      --below;
      if (below->first + below->second == start) start -= remove(below);
    }
    insert(start, end - start);
  }

 private:
  using SizesByStart = std::map<uintptr_t, size_t>;

  void insert(uintptr_t start, size_t size) {
    byStart_.emplace(start, size);
    bySize_.emplace(size, start);
  }

  // Gives the hole's size.
  size_t remove(SizesByStart::iterator hole) {
    const auto [start, size] = *hole;
    bySize_.erase({size, start});
    byStart_.erase(hole);
    return size;
  }

  SizesByStart byStart_;
  std::set<std::pair<size_t, uintptr_t>> bySize_;
};

struct Arena {
  std::mutex lock;
  Holes holes;
};

Arena& arena() {
  static auto* const instance = new Arena;
  return *instance;
}

}  // namespace

std::span<uint8_t> allocateMachineCode(size_t bytes) {
  bytes = alignUp(bytes, machineCodeAlignment);
  const std::scoped_lock guard(arena().lock);
  if (const std::span<uint8_t> taken = arena().holes.take(bytes); !taken.empty()) return taken;
  const size_t size = std::max(bytes, chunkSize);
  void* chunk = mmap(nullptr, size, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (chunk == MAP_FAILED) return {};
  if (settings.hugePages) preferHugePages(chunk, size);
  arena().holes.add({static_cast<uint8_t*>(chunk), size});
  return arena().holes.take(bytes);
}

void flushMachineCode(std::span<uint8_t> code) {
  char* start = reinterpret_cast<char*>(code.data());
  __builtin___clear_cache(start, start + code.size());
}

void publishMachineCode() {
  // Other cores may have prefetched the old instructions. Without membarrier's SYNC_CORE, stopping the world has the
  // same effect, since each running thread then makes a system call.
  if (!runOnAllProcessors(Barrier::Instructions)) stopTheWorld([] {});
}

void freeMachineCode(std::span<uint8_t> code) {
  if (code.empty() || !codeObservers.empty()) return;
  const std::scoped_lock guard(arena().lock);
  arena().holes.add(code);
}

}  // namespace thresher
