#include "vm/generational/BlockPool.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <span>
#include <utility>

#include "vm/support/Pages.h"

namespace thresher::generational {

// The run may reach past the last block.
size_t BlockPool::findRun(size_t length) {
  if (size_t given = std::exchange(lowestGiven_, SIZE_MAX); given != SIZE_MAX) {
    while (given > 0 && states_[given - 1] != State::Taken) given--;  // it may have joined a run below
    for (size_t& from : searchFrom_) from = std::min(from, given);
  }
  const size_t bucket = std::min(length, searchFrom_.size() - 1);
  size_t first = std::max(searchFrom_[bucket], searchFrom_[1]);
  size_t end = first;
  for (const size_t wanted : {bucket, length}) {
    for (; end < states_.size() && end - first < wanted; end++) {
      if (states_[end] == State::Taken) first = end + 1;
    }
    if (wanted == bucket) searchFrom_[bucket] = first;
  }
  return first;
}

BlockPool::Run BlockPool::take(size_t length) {
  const size_t first = findRun(length);
  if (first + length > states_.size()) {
    if (!space_.grow(first + length)) return {noBlock, 0};
    states_.resize(space_.blockCount(), State::Clean);
  }
  size_t dirty = 0;
  size_t clean = 0;
  for (size_t i = 0; i < length; i++) {
    std::exchange(states_[first + i], State::Taken) == State::Dirty ? dirty = i + 1 : clean++;
  }
  occupied_.store(occupied_.load(std::memory_order_relaxed) + length, std::memory_order_relaxed);
  resident_.store(resident_.load(std::memory_order_relaxed) + clean, std::memory_order_relaxed);
  return {static_cast<BlockIndex>(first), dirty};
}

void BlockPool::give(BlockIndex first, size_t length) {
  std::fill_n(states_.begin() + first, length, State::Dirty);
  occupied_.store(occupied_.load(std::memory_order_relaxed) - length, std::memory_order_relaxed);
  lowestGiven_ = std::min<size_t>(lowestGiven_, first);
}

void BlockPool::shrinkTo(uint64_t bytes) {
  const size_t perPage = std::max<size_t>(1, pageSize() / blockBytes);
  size_t first = states_.size();
  size_t end = first;  // the blocks between these are to go
  const auto release = [&] {
    if (first == end) return;
    void* start = reinterpret_cast<void*>(space_.startOf(first));
    // The kernel refuses if the program has locked its memory.
    if (madvise(start, (end - first) * blockBytes, MADV_DONTNEED) != 0)
      std::memset(start, 0, (end - first) * blockBytes);
  };
  while (first > 0 && residentBytes() > std::max(bytes, occupiedBytes())) {
    const std::span<State> page = std::span(states_).subspan(first - perPage, perPage);
    const auto dirty = static_cast<size_t>(std::ranges::count(page, State::Dirty));
    if (dirty == 0 || std::ranges::count(page, State::Taken) != 0) {
      release();
      end = first - perPage;
    } else {
      std::ranges::fill(page, State::Clean);
      resident_.store(resident_.load(std::memory_order_relaxed) - dirty, std::memory_order_relaxed);
    }
    first -= perPage;
  }
  release();
}

}  // namespace thresher::generational
