#include "vm/verifier/StackMap.h"

#include <array>

#include "vm/classfile/CodeAttributes.h"

namespace thresher::verifier {
namespace {

// Where each range of frame_type starts.
enum FrameType : uint8_t {
  OneStackItem = 64,
  Reserved = 128,
  OneStackItemExtended = 247,
  SameExtended = 251,
  Full = 255
};

constexpr std::array<Type, 7> simpleItems{
    Type::Top, Type::Int, Type::Float, Type::Double, Type::Long, Type::Null, Type::UninitializedThis};
constexpr uint8_t objectItem = 7;
constexpr uint8_t uninitializedItem = 8;

[[noreturn]] void malformed(const char* fault) {
  throw Rejection{Rejection::Kind::ClassFormat, std::string("StackMapTable format error: ") + fault};
}

}  // namespace

bool StackMap::decode(const MethodInfo& method, std::span<const Type> arguments, std::span<Position> positions) {
  const Bytes table = findCodeAttribute(file_, method, "StackMapTable");
  if (table.empty()) return true;
  positions_ = positions;
  frames_.clear();
  stacks_.clear();
  links_.assign(1, {});

  Frame frame;
  for (const Type argument : arguments) addLocal(frame, argument);
  try {
    Reader in(table);
    uint32_t earliest = 0;
    for (unsigned count = in.u16(); count > 0; count--) {
      const uint32_t bci = earliest + decodeFrame(in, frame);
      if (frame.localCount > method.maxLocals || frame.stackSize > method.maxStack) malformed("bad type array size");
      if (bci >= positions.size() || !positions[bci].startsInstruction) return false;
      frames_.push_back(frame);
      positions[bci].frame = static_cast<uint16_t>(frames_.size());
      earliest = bci + 1;
    }
    if (!in.atEnd()) malformed("wrong attribute size");
  } catch (const Reader::Truncated&) {
    malformed("access beyond the end of attribute");
  }
  return true;
}

uint32_t StackMap::decodeFrame(Reader& in, Frame& frame) {
  const uint8_t type = in.u8();
  const uint32_t delta = type < Reserved ? type % OneStackItem : in.u16();
  if (type >= Reserved && type < OneStackItemExtended) malformed("reserved frame type");
  unsigned stackItems = 0;
  if (type == Full) {
    frame = {};
    decodeLocals(in, frame, in.u16());
    stackItems = in.u16();
  } else if (type >= SameExtended) {
    decodeLocals(in, frame, type - SameExtended);
  } else if (type > OneStackItemExtended) {
    chop(frame, SameExtended - type);
  } else if (type >= OneStackItem) {
    stackItems = 1;
  }
  decodeStack(in, frame, stackItems);
  return delta;
}

Type StackMap::decodeType(Reader& in) const {
  const uint8_t item = in.u8();
  if (item < simpleItems.size()) return simpleItems[item];
  if (item != objectItem && item != uninitializedItem) malformed("bad verification type");
  const uint16_t operand = in.u16();
  if (item == objectItem) {
    if (file_.tagAt(operand) != ConstantTag::Class) malformed("bad class index");
    return types_.typeOfClass(operand);
  }
  if (operand >= positions_.size() || !positions_[operand].isNew) malformed("bad offset for Uninitialized");
  return Type::uninitialized(operand);
}

void StackMap::addLocal(Frame& frame, Type type) {
  const bool isThis = type == Type::UninitializedThis;
  links_.push_back({type, frame.lastLocal, isThis || links_[frame.lastLocal].anyUninitializedThis});
  frame.lastLocal = static_cast<uint32_t>(links_.size() - 1);
  frame.localCount++;
  frame.thisUninitialized |= isThis;
}

void StackMap::decodeLocals(Reader& in, Frame& frame, unsigned count) {
  for (; count > 0; count--) {
    const Type type = decodeType(in);
    addLocal(frame, type);
    if (type.isWide()) addLocal(frame, type.secondHalf());
  }
}

void StackMap::decodeStack(Reader& in, Frame& frame, unsigned count) {
  frame.stackStart = static_cast<uint32_t>(stacks_.size());
  for (; count > 0; count--) {
    const Type type = decodeType(in);
    stacks_.push_back(type);
    if (type.isWide()) stacks_.push_back(type.secondHalf());
    frame.thisUninitialized |= type == Type::UninitializedThis;
  }
  frame.stackSize = static_cast<uint32_t>(stacks_.size()) - frame.stackStart;
}

void StackMap::chop(Frame& frame, unsigned count) const {
  while (count > 0) {
    if (frame.localCount == 0) malformed("bad chop");
    const Link& last = links_[frame.lastLocal];
    if (!last.type.isHalf()) count--;
    frame.lastLocal = last.previous;
    frame.localCount--;
  }
  frame.thisUninitialized = links_[frame.lastLocal].anyUninitializedThis;
}

}  // namespace thresher::verifier
