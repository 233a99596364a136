// Address space for continuations' stacks, in equal slots. Slots are cut from large mappings that reserve no memory
// and have no guard pages, so that a million of them make only a few of the kernel's mappings. None is ever unmapped.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace thresher {

class StackSpace {
 public:
  StackSpace(size_t leastSlotBytes, size_t mostSlots);

  [[nodiscard]] size_t slotBytes() const { return slotBytes_; }

  // Maps more slots, and gives how many. None if that would leave the rest of the process too little address space.
  size_t grow();
  // One that has been mapped, and never taken.
  std::byte* take();
  // Gives the slots' pages and page tables back to the system, which leaves them zero. It sorts `slots`.
  void release(std::span<std::byte*> slots) const;

 private:
  bool map(size_t slots);

  size_t alignment_;
  size_t slotBytes_;
  size_t mostSlots_;
  size_t mapped_ = 0;
  std::vector<std::span<std::byte>> untaken_;
};

}  // namespace thresher
