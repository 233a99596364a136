// The memory pools and their managers, as this process's collector has them. The last of each is for the C heap, where
// the VM keeps classes and all else.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <span>

#include "vm/heap/Statistics.h"
#include "vm/natives/Handles.h"
#include "vm/support/Result.h"

namespace thresher::management {

struct Usage {
  uint64_t used;
  uint64_t committed;
};

// A level of usage, and the sun.management.Sensor that is told when it is reached.
struct Threshold {
  std::atomic<uint64_t> bytes{0};  // 0 for none
  std::atomic<Handle> sensor{nullptr};
  bool isExceeded = false;  // as the notification thread last saw it
};

struct Pool {
  enum class Part : uint8_t { Young, Old, Heap, Native };

  [[nodiscard]] bool isHeap() const { return part != Part::Native; }
  // Only for a part of the heap.
  [[nodiscard]] Usage usageIn(const heap::Usage& heap) const;
  Usage usage();
  // Whether collections of this scope free memory in it.
  [[nodiscard]] bool isCollectedBy(heap::Scope scope) const {
    return isHeap() && (scope == heap::Scope::Whole || part == Part::Young);
  }

  const char* name;
  Part part;
  std::atomic<Handle> bean{nullptr};
  std::atomic<uint64_t> nativePeak{0};  // the largest value that has been read
  Threshold whileRunning;
  Threshold afterCollection;
};

struct Manager {
  [[nodiscard]] bool manages(const Pool& pool) const { return scope.has_value() == pool.isHeap(); }

  const char* name;
  std::optional<heap::Scope> scope;  // of its collections
  std::atomic<Handle> bean{nullptr};
  std::atomic<bool> notifies{false};
};

std::span<Pool> pools();
std::span<Manager> managers();

// The pool or the manager behind one of its beans.
template <class Part>
Part& partOf(Thread& thread, std::span<Part> parts, const Object* bean) {
  for (Part& part : parts) {
    if (decodeHandle(thread, part.bean) == bean) return part;
  }
  return parts.back();
}

// A java.lang.management.MemoryUsage.
Result<Object*> newUsage(Thread& thread, const Pool& pool, Usage usage);

// The collection that a GcInfo made on this thread describes, in place of the last.
inline thread_local const heap::Collection* reportedCollection = nullptr;

}  // namespace thresher::management
