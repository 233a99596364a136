#include <algorithm>

#include "shark/verifier/Rules.h"

namespace thresher::shark {
namespace {

bool isLaneOf(Type vector, Type scalar) { return typeOf(laneType(vector)) == scalar; }

// Whether it has `count` operands, or those and a mask.
bool endsInMaskAtMost(const Node& access, size_t count, Type vector) {
  if (access.inputs.size() == count) return true;
  return access.inputs.size() == count + 1 && !isMask(vector) && access.inputs[count]->type == maskFor(vector);
}

bool areIndexesFor(Type vector, const Node& indexes) {
  return !isMask(vector) && indexes.type == withLanes(vector, BasicType::Int);
}

}  // namespace

bool hasFittingLanes(const Node& node) {
  const std::vector<Node*>& inputs = node.inputs;
  if (inputs.empty()) return false;
  const Type type = node.type;
  const Type first = inputs[0]->type;
  const LaneOperationInfo& lanes = infoOf(node.laneOp);
  const bool compares = lanes.use == LaneOperationInfo::Compare;
  switch (node.op) {
    case Op::Pack:
      return inputs.size() == laneCount(type) &&
             std::ranges::all_of(inputs, [&](const Node* lane) { return isLaneOf(type, lane->type); });
    case Op::Broadcast: return isLaneOf(type, first);
    case Op::Lane: return node.lane < laneCount(first) && isLaneOf(first, type);
    case Op::Lanewise: return !compares && lanes.takes(type) && inputs.size() == lanes.operands;
    case Op::CompareLanes: return compares && lanes.takes(first) && type == maskFor(first);
    case Op::Reduce:
      return lanes.use == LaneOperationInfo::Reduce && lanes.takes(first) && !isMask(first) && isLaneOf(first, type);
    case Op::Permute:
      return !isMask(type) && hasIntegerLanes(inputs[1]->type) && laneCount(inputs[1]->type) == laneCount(type);
    case Op::CallOnLanes: return hasFloatingLanes(type);
    case Op::Compress:
    case Op::Expand: return !isMask(type);
    case Op::ConvertLanes: return !isMask(type) && !isMask(first) && laneCount(type) == laneCount(first);
    case Op::ExtendLanes:
      return hasIntegerLanes(type) && hasIntegerLanes(first) && laneCount(type) == laneCount(first) &&
             vectorBytes(type) > vectorBytes(first);
    case Op::ReinterpretLanes: return !isMask(type) && !isMask(first);
    case Op::MaskToBits: return isMask(first);
    case Op::BitsToMask: return isMask(type);
    case Op::LoadVector: return endsInMaskAtMost(node, 2, type);
    case Op::StoreVector: return endsInMaskAtMost(node, 3, inputs[2]->type);
    case Op::Gather: return areIndexesFor(type, *inputs[1]) && endsInMaskAtMost(node, 2, type);
    case Op::Scatter: return areIndexesFor(inputs[2]->type, *inputs[1]) && endsInMaskAtMost(node, 3, inputs[2]->type);
    case Op::BoxVector:
      return inputs.size() == 4 ||
             (inputs.size() == 6 && inputs[4]->type == Type::Address && inputs[5]->type == Type::Int &&
              inputs[5]->isConstant(static_cast<int64_t>(laneCount(inputs[3]->type))));
    case Op::UnboxVector: return node.holder != Ref::None;
    default: return true;
  }
}

}  // namespace thresher::shark
