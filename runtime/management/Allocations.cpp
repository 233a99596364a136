// What each thread has allocated, for ThreadMXBean. It is counted from the free lists, so it costs the program nothing.
#include <atomic>
#include <unordered_map>

#include "runtime/bridge/Builtin.h"
#include "runtime/management/Management.h"
#include "vm/heap/Heap.h"
#include "vm/objects/Library.h"
#include "vm/threads/Threads.h"

namespace thresher::management {
namespace {

std::atomic<bool> countsAllocations{true};

void measureAllocations(std::span<const int64_t> ids, int64_t* sizes) {
  withThreadsPaused([&](std::span<Thread* const> threads) {
    std::unordered_map<int64_t, const Thread*> byId;
    for (const Thread* other : threads) {
      if (other->object != nullptr) byId[library::Thread_tid.get(*other->object)] = other;
    }
    for (const int64_t id : ids)
      *sizes++ = byId.contains(id) ? static_cast<int64_t>(heap::allocatedBytes(byId[id]->freeLists)) : -1;
  });
}

// 0 is the caller.
int64_t allocatedByOne(Thread& thread, int64_t id) {
  if (id == 0 || id == library::Thread_tid.get(*thread.platform->object))
    return heap::allocatedBytes(thread.platform->freeLists);
  int64_t size = 0;
  measureAllocations({&id, 1}, &size);
  return size;
}

void allocatedByEach(Thread& /*thread*/, Array& ids, Array& sizes) {
  measureAllocations(ids.elements<int64_t>(), sizes.data<int64_t>());
}

int64_t allocatedByAll(Thread& /*thread*/) {
  uint64_t total = 0;
  stopTheWorld([&] { total = heap::allocatedBytes(); });
  return total;
}

bool isAllocationCounted(Thread& /*thread*/) { return countsAllocations; }
void countAllocations(Thread& /*thread*/, bool on) { countsAllocations = on; }

}  // namespace

void addAllocationBuiltins() {
  builtin<isAllocationCounted>("sun/management/VMManagementImpl", "isThreadAllocatedMemoryEnabled");
  constexpr std::string_view bean = "sun/management/ThreadImpl";
  builtin<allocatedByOne>(bean, "getThreadAllocatedMemory0");
  builtin<allocatedByEach>(bean, "getThreadAllocatedMemory1");
  builtin<allocatedByAll>(bean, "getTotalThreadAllocatedMemory");
  builtin<countAllocations>(bean, "setThreadAllocatedMemoryEnabled0");
}

}  // namespace thresher::management
