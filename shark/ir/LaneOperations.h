// The table of what can be done to each lane of a vector.
#pragma once

#include <array>
#include <string_view>

#include "shark/ir/Types.h"

namespace thresher::shark {

enum class LaneOp : uint8_t {
#define LANE_OPERATION(name, ...) name,
#include "shark/ir/LaneOperations.def"
#undef LANE_OPERATION
};

struct LaneOperationInfo {
  // One that can reduce a vector can also compute one.
  enum Use : uint8_t { Compute, Reduce, Compare };

  std::string_view name;
  Use use;
  size_t operands;
  std::string_view lanes;

  [[nodiscard]] constexpr bool takes(Type vector) const {
    return lanes.find(isMask(vector) ? 'm' : (hasFloatingLanes(vector) ? 'f' : 'i')) != std::string_view::npos;
  }
};

inline constexpr std::array laneOperationTable{
#define LANE_OPERATION(name, use, operands, lanes) LaneOperationInfo{#name, LaneOperationInfo::use, operands, lanes},
#include "shark/ir/LaneOperations.def"
#undef LANE_OPERATION
};

// That of None for a number that is no operation's.
constexpr const LaneOperationInfo& infoOf(LaneOp op) {
  return laneOperationTable[static_cast<size_t>(op) < laneOperationTable.size() ? static_cast<size_t>(op) : 0];
}

}  // namespace thresher::shark
