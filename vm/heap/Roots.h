// C++ memory that the collector scans as it does a stack. It does not count against the heap's limit.
#pragma once

#include <cstddef>
#include <vector>

namespace thresher {
namespace heap {

// Zeroed, and aligned for any type.
void* allocateRoots(size_t bytes);
void freeRoots(void* roots);

}  // namespace heap

template <class T>
struct RootAllocator {
  using value_type = T;
  RootAllocator() = default;
  template <class U>
  RootAllocator(const RootAllocator<U>& /*other*/) {}

  T* allocate(size_t count) { return static_cast<T*>(heap::allocateRoots(count * sizeof(T))); }
  void deallocate(T* roots, size_t /*count*/) { heap::freeRoots(static_cast<void*>(roots)); }
  bool operator==(const RootAllocator&) const = default;
};

template <class T>
using RootVector = std::vector<T, RootAllocator<T>>;

}  // namespace thresher
