// Which words of a compiled frame are dead at each of its calls. Native stacks are scanned conservatively, so the
// collector clears those words first: a spill slot that is done with, or was never written, then keeps nothing alive.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "vm/support/Fields.h"

namespace thresher {

// What a compiled frame's record says of where it is: the index of a place in the bytecode, and whether the call is to
// a helper, as when it resolves a callee whose arguments are still live.
constexpr uintptr_t callSite(uintptr_t place, bool isToHelper) { return 1 + (2 * place) + (isToHelper ? 1 : 0); }
constexpr uintptr_t placeOfCall(uintptr_t site) { return (site - 1) / 2; }
// The call that deoptimises. Once it has read its values, all of the frame is dead.
constexpr uintptr_t exitSite = 0;

struct FrameMap {
  static constexpr uint32_t noRow = UINT32_MAX;

  // The frame is stopped in a call, and `record` is its Frame.
  void clearDeadWords(void* record, uintptr_t site) const {
    if (site >= rows.size() || rows[site] == noRow) return;
    const uint8_t* row = &bits[rows[site]];
    const auto clear = [&](auto* units) {
      for (uint32_t i = 0; i < unitCount; i++) {
        if ((row[i / 8] >> (i % 8) & 1) != 0) units[i] = 0;
      }
    };
    if (isByByte) {
      clear(static_cast<uint8_t*>(record) + firstUnit);
    } else {
      clear(static_cast<uintptr_t*>(record) + firstUnit);
    }
  }

  [[nodiscard]] size_t rowBytes() const { return (size_t{unitCount} + 7) / 8; }

  bool operator==(const FrameMap&) const = default;
  template <class Archive>
  void serialize(Archive& archive) {
    forEachField(*this, archive);
  }

  // The unit is a word, unless the frame has a slot of a byte or two: beside it, the rest of a stale reference would
  // still point at its object.
  bool isByByte = false;
  int32_t firstUnit = 0;  // counted from the record
  uint32_t unitCount = 0;
  std::vector<uint32_t> rows;  // by call site: where its row starts in `bits`
  std::vector<uint8_t> bits;   // a row has a bit for each unit, set if it is dead
};

}  // namespace thresher
