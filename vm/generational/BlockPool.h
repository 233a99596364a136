// The free blocks, handed out lowest first, and which of them are resident. It is not thread-safe.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "vm/generational/Space.h"

namespace thresher::generational {

class BlockPool {
 public:
  explicit BlockPool(Space& space) : space_(space) {}

  // Consecutive blocks, or noBlock if there is no memory for them. `dirty` is how many of the first ones may not be
  // zero.
  struct Run {
    BlockIndex first;
    size_t dirty;
  };
  Run take(size_t length);
  void give(BlockIndex first, size_t length);
  // Gives the highest free pages back to the system, until no more than `bytes` are resident or none is left.
  void shrinkTo(uint64_t bytes);

  [[nodiscard]] uint64_t occupiedBytes() const { return occupied_.load(std::memory_order_relaxed) * blockBytes; }
  [[nodiscard]] uint64_t residentBytes() const { return resident_.load(std::memory_order_relaxed) * blockBytes; }

 private:
  enum class State : uint8_t { Clean, Dirty, Taken };

  size_t findRun(size_t length);

  Space& space_;
  std::vector<State> states_;
  // By length, the last standing for all that are longer: no free run so long starts below this.
  std::array<size_t, 17> searchFrom_{};
  size_t lowestGiven_ = SIZE_MAX;  // since the last search
  std::atomic<uint64_t> occupied_{0};
  std::atomic<uint64_t> resident_{0};
};

}  // namespace thresher::generational
