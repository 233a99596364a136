#include "shark/host/Placement.h"

#include <dlfcn.h>

#include <algorithm>
#include <cstring>
#include <vector>

#include "vm/code/MachineCode.h"

namespace thresher::shark {

static_assert(machineCodeAlignment % Image::alignment == 0);

Placement place(const Image& image) {
  const size_t size = image.bytes.size();
  if (image.entry >= size) return {.error = "the entry lies outside the code"};
  if (uint64_t{image.unwindOffset} + image.unwindSize > size)
    return {.error = "the unwind table lies outside the code"};
  const FrameMap& map = image.frameMap;
  for (const uint32_t row : map.rows) {
    if (row != FrameMap::noRow && uint64_t{row} + map.rowBytes() > map.bits.size())
      return {.error = "the code has a malformed frame map"};
  }
  std::vector<uintptr_t> functions;
  functions.reserve(image.fixups.size());
  for (const Fixup& fixup : image.fixups) {
    if (fixup.offset > size || size - fixup.offset < sizeof(uintptr_t) || fixup.kind > Fixup::Kind::Distance)
      return {.error = "the code has a malformed fixup"};
    // The C++ library brings in libm, and libgcc_s with the compiler's runtime.
    const bool isOutside = fixup.kind != Fixup::Kind::Image;
    functions.push_back(isOutside ? reinterpret_cast<uintptr_t>(dlsym(RTLD_DEFAULT, fixup.function.c_str())) : 0);
    if (isOutside && functions.back() == 0) return {.error = "no library has the function " + fixup.function};
  }

  const std::span<uint8_t> memory = allocateMachineCode(size);
  if (memory.empty()) return {.error = "no memory for machine code"};
  std::ranges::copy(image.bytes, memory.begin());
  const auto base = reinterpret_cast<uintptr_t>(memory.data());
  for (size_t i = 0; i < functions.size(); i++) {
    const Fixup& fixup = image.fixups[i];
    uintptr_t word = 0;
    std::memcpy(&word, &memory[fixup.offset], sizeof word);
    word += functions[i];
    if (fixup.kind == Fixup::Kind::Image) word += base;
    if (fixup.kind == Fixup::Kind::Distance) word -= base;
    std::memcpy(&memory[fixup.offset], &word, sizeof word);
  }
  return {memory, &memory[image.entry]};
}

}  // namespace thresher::shark
