// The heap's memory and its side tables, each found by shifting an address.
//
// The heap is one range of blocks. A span is one or more of them, and holds cells of one kind and size, or one large
// cell. Or it is packed: it holds the small objects of any size that collections have moved there. Everything here is
// data: Allocator changes the spans, and Marker the marks.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "vm/generational/Marks.h"
#include "vm/generational/Reservation.h"
#include "vm/objects/FreeLists.h"

namespace thresher::generational {

constexpr size_t blockBytes = 8192;
constexpr size_t cardBytes = size_t{1} << cardShift;
constexpr size_t largestSharedCell = 4 * blockBytes;

using BlockIndex = uint32_t;
constexpr BlockIndex noBlock = UINT32_MAX;

// One for each block. All but `first` mean something only in a span's first block.
struct Span {
  enum class State : uint8_t {
    Free,   // or not the first of a span
    Young,  // cells have been taken from it since the last collection
    Old,    // its marked cells are all that it holds
  };

  [[nodiscard]] bool isLarge() const { return cellBytes == 0; }
  [[nodiscard]] size_t bytes() const { return size_t{length} * blockBytes; }
  [[nodiscard]] size_t bytesPerCell() const { return isLarge() ? bytes() : cellBytes; }

  BlockIndex first;  // of the span that last held this block
  uint32_t length;   // in blocks
  BlockIndex next;   // among those with room for its size of cell, or those that a list has in reserve
  // While it is young: each unmarked cell that starts less than this far from the first is in use. The others are dead,
  // and may dangle.
  uint32_t allocatedEnd;
  uint16_t cellBytes;  // 0 if it is large. A packed span counts each aligned word as a cell
  uint16_t margin;     // the bytes before the first cell
  uint16_t oldCells;
  uint16_t oldRuns;  // of adjacent old cells, and so about the number of gaps
  State state;
  bool isClean;  // it was all zeros when it was taken
};

// What a trace needs to know of a block in which cells start. It is far smaller than a Span, and so more often cached.
struct alignas(4) BlockFacts {
  // In place of a size class.
  static constexpr uint8_t packed = UINT8_MAX - 1;
  static constexpr uint8_t large = UINT8_MAX;

  // A larger object has cache lines of its own anyway.
  [[nodiscard]] bool holdsMovable() const { return kind <= CellKind::Object && sizeClass <= sizeclass::linear; }

  CellKind kind;
  uint8_t sizeClass;
  bool isYoung = false;  // as its span is
  // Of a young block: false only if no old cell starts in it. That is true of most, whose marks then stay unread.
  bool mayHaveMarks = false;
};
static_assert(sizeclass::of(largestSharedCell) < BlockFacts::packed);

class Space {
 public:
  // Sets heapFormat. The reservation is smaller than `limit` only if the system gives no more.
  explicit Space(uint64_t limit);

  // Commits memory for at least so many blocks.
  [[nodiscard]] bool grow(size_t blocks);
  [[nodiscard]] size_t blockCount() const { return bytes_.load(std::memory_order_acquire) / blockBytes; }
  [[nodiscard]] bool contains(uintptr_t address) const {
    return address - start_ < bytes_.load(std::memory_order_acquire);
  }

  [[nodiscard]] uintptr_t startOf(size_t block) const { return start_ + (block * blockBytes); }
  [[nodiscard]] BlockIndex blockOf(uintptr_t address) const { return (address - start_) / blockBytes; }
  [[nodiscard]] Span& span(size_t block) const { return reinterpret_cast<Span*>(spans_.start())[block]; }
  [[nodiscard]] uintptr_t startOf(const Span& span) const { return startOf(span.first); }
  [[nodiscard]] uintptr_t firstCellOf(const Span& span) const { return startOf(span) + span.margin; }
  // Null in a free block.
  [[nodiscard]] Span* spanAround(uintptr_t address) const;
  [[nodiscard]] BlockFacts& factsAt(uintptr_t address) const {
    return reinterpret_cast<BlockFacts*>(facts_.start())[blockOf(address)];
  }
  // The threads of a young trace share it.
  [[nodiscard]] std::atomic_ref<bool> mayHaveMarks(uintptr_t address) const {
    return std::atomic_ref(factsAt(address).mayHaveMarks);
  }
  [[nodiscard]] CellKind kindAt(uintptr_t address) const { return factsAt(address).kind; }
  static uint8_t* cardOf(uintptr_t address) {
    return reinterpret_cast<uint8_t*>(heapFormat.cardBase + (address >> cardShift));
  }

  [[nodiscard]] bool isPacked(uintptr_t address) const { return factsAt(address).sizeClass == BlockFacts::packed; }
  // Of a marked cell in a packed span.
  [[nodiscard]] uintptr_t endOfPacked(uintptr_t cell) const {
    return lastWords.next(cell, UINTPTR_MAX) + cellAlignment;
  }

  // The start of the cell, in use or not, that holds an address of the span. Before the first and past the last,
  // it is an address that is never marked.
  [[nodiscard]] uintptr_t cellAround(const Span& span, uintptr_t address) const {
    const uintptr_t start = firstCellOf(span);
    if (address < start) return startOf(span);
    if (isPacked(start)) {
      address -= address % cellAlignment;
      const uintptr_t cell = old.previous(start, address);
      return cell != 0 && old.acquire(cell) && endOfPacked(cell) > address ? cell : address;
    }
    return span.isLarge() ? start : address - (static_cast<uint32_t>(address - start) % span.cellBytes);
  }
  // What `cellAround` will read.
  void prefetchAround(uintptr_t address) const {
    __builtin_prefetch(&span(blockOf(address)));
    old.prefetch(address, address + 1);
    lastWords.prefetch(address, address + 1);
  }
  // In a pause: the cell in use that any word points into, or 0.
  [[nodiscard]] uintptr_t findCell(uintptr_t word) const;

  // The cells that have outlived a collection. Only pauses change it.
  Marks old;
  // The old cells that the trace of the whole heap has reached. Clear at other times, once the heap has been swept.
  Marks traced;
  // Where the old cells of packed spans end. Clear in all other spans.
  MarkMap<1> lastWords;

 private:
  bool reserveAt(uint64_t bytes, uintptr_t address);
  bool reserve(uint64_t bytes, uintptr_t hint);
  bool reserveLow(uint64_t limit, uint64_t wanted);
  void cancel();

  uintptr_t start_ = 0;
  std::atomic<size_t> bytes_{0};  // committed
  size_t capacity_ = 0;
  Reservation cells_, marks_, lastWords_, cards_, facts_, spans_;
};

}  // namespace thresher::generational
