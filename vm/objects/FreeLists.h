// A thread's free lists of small cells, one for each kind and size. A cell is zero but for its first word, the link.
// Both engines pop cells inline.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

namespace thresher {

enum class CellKind : uint8_t {
  Plain,      // never scanned
  Scanned,    // any word that is the address of a cell's start keeps that cell
  Reference,  // a java.lang.ref.Reference; has no free list
};

struct FreeLists {
  static constexpr size_t granule = 2 * sizeof(void*);
  static constexpr size_t largestCell = 512;
  static constexpr size_t perKind = (largestCell / granule) + 1;
  static constexpr size_t count = static_cast<size_t>(CellKind::Reference) * perKind;
  // The index of a list that is always empty, for what must take the slow path.
  static constexpr uint16_t none = 0;

  static constexpr uint16_t indexFor(CellKind kind, size_t bytes) {
    if (kind == CellKind::Reference || bytes > largestCell) return none;
    return static_cast<uint16_t>((static_cast<size_t>(kind) * perKind) + ((bytes + granule - 1) / granule));
  }
  static constexpr size_t cellBytes(size_t index) { return index % perKind * granule; }

  // Null if the list is empty. The caller overwrites the link with the class.
  void* pop(size_t index) {
    void* cell = heads[index];
    if (cell != nullptr) [[likely]]
      heads[index] = *static_cast<void**>(cell);
    return cell;
  }

  std::array<void*, count> heads{};

  // A list that the background thread has built ahead: see vm/heap/Refiller.cpp.
  struct Buffer {
    std::atomic<void*> ready{nullptr};
    std::atomic<bool> ordered{false};
  };
  struct Supply {
    std::array<Buffer, 2> buffers;
    std::atomic<uint32_t> blocksUsed{0};  // lately
  };
  std::array<Supply, count> supplies;
};

}  // namespace thresher
