// Puts an image into executable memory. It needs no LLVM.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "shark/ir/Image.h"

namespace thresher::shark {

struct Placement {
  std::span<uint8_t> memory;  // the caller's, to publish with publishMachineCode and in the end to free
  void* entry = nullptr;      // null if it failed, and then there is no memory
  std::string error;
};

// Fails if the image is malformed, if this process lacks a function that it names, or for want of memory.
Placement place(const Image& image);

}  // namespace thresher::shark
