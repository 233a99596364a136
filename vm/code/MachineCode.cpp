#include "vm/code/MachineCode.h"

#include <linux/membarrier.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "vm/code/Observers.h"
#include "vm/support/Bits.h"
#include "vm/support/Pages.h"

namespace thresher {
namespace {

constexpr size_t chunkSize = size_t{16} << 20;

struct Arena {
  std::mutex lock;
  std::multimap<size_t, uint8_t*> holes;  // by size
};

Arena& arena() {
  static auto* const instance = new Arena;
  return *instance;
}

}  // namespace

std::span<uint8_t> allocateMachineCode(size_t bytes) {
  bytes = alignUp(bytes, machineCodeAlignment);
  const std::scoped_lock guard(arena().lock);
  auto hole = arena().holes.lower_bound(bytes);
  if (hole == arena().holes.end()) {
    const size_t size = std::max(bytes, chunkSize);
    void* chunk = mmap(nullptr, size, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (chunk == MAP_FAILED) return {};
    preferHugePages(chunk, size);
    hole = arena().holes.emplace(size, static_cast<uint8_t*>(chunk));
  }
  const auto [size, start] = *hole;
  arena().holes.erase(hole);
  if (size > bytes) arena().holes.emplace(size - bytes, start + bytes);
  return {start, bytes};
}

void publishMachineCode(std::span<uint8_t> code) {
  char* start = reinterpret_cast<char*>(code.data());
  __builtin___clear_cache(start, start + code.size());
  // Other cores may have fetched what was there before. Kernels lack this command where they need none.
  static const bool canSynchronize =
      syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED_SYNC_CORE, 0, 0) == 0;
  if (canSynchronize) syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED_SYNC_CORE, 0, 0);
}

void freeMachineCode(std::span<uint8_t> code) {
  if (code.empty() || !codeObservers.empty()) return;
  const std::scoped_lock guard(arena().lock);
  arena().holes.emplace(code.size(), code.data());
}

}  // namespace thresher
