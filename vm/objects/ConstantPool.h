// What a class's constants have resolved to. linking/ gives the entries their meaning.
#pragma once

#include <atomic>
#include <cstdint>
#include <vector>

namespace thresher {

struct ConstantPool {
  explicit ConstantPool(size_t size) : entries(size) {}

  // One for each constant of the file; 0 until it is resolved.
  std::vector<std::atomic<uintptr_t>> entries;
};

}  // namespace thresher
