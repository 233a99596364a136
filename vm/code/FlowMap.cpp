#include "vm/code/FlowMap.h"

#include "vm/classfile/BasicType.h"
#include "vm/classfile/Descriptor.h"

namespace thresher {
namespace {

constexpr int slotsIn(std::string_view types) {
  int slots = 0;
  for (const char type : types) slots += type == 'J' || type == 'D' ? 2 : 1;
  return slots;
}

constexpr auto fixedEffects = [] {
  std::array<StackEffect, bytecodeTable.size()> effects{};
  for (size_t i = 0; i < effects.size(); i++) {
    effects[i] = {slotsIn(bytecodeTable[i].pops), slotsIn(bytecodeTable[i].pushes)};
  }
  return effects;
}();

int slotsOfDescriptor(std::string_view type) { return static_cast<int>(slotsOf(basicTypeOf(type[0]))); }

}  // namespace

StackEffect stackEffectOf(const ClassFile& file, const Instruction& instruction) {
  const Bytecode bytecode = instruction.bytecode();
  if (bytecode == Bytecode::multianewarray) return {instruction.value(), 1};
  if (!inRange(bytecode, Bytecode::getstatic, Bytecode::invokedynamic)) {
    return fixedEffects[static_cast<size_t>(bytecode)];
  }
  const std::string_view descriptor = file.member(instruction.index()).descriptor->text();
  switch (bytecode) {
    case Bytecode::getstatic: return {0, slotsOfDescriptor(descriptor)};
    case Bytecode::putstatic: return {slotsOfDescriptor(descriptor), 0};
    case Bytecode::getfield: return {1, slotsOfDescriptor(descriptor)};
    case Bytecode::putfield: return {1 + slotsOfDescriptor(descriptor), 0};
    default: break;
  }
  int pops = bytecode == Bytecode::invokestatic || bytecode == Bytecode::invokedynamic ? 0 : 1;
  const std::string_view result =
      forEachParameter(descriptor, [&](std::string_view type) { pops += slotsOfDescriptor(type); });
  return {pops, slotsOfDescriptor(result)};
}

FlowMap::FlowMap(const ClassFile& file, const MethodInfo& method) : points_(method.code.size()) {
  std::vector<uint32_t> pending;
  const auto jump = [&](uint32_t bci, int depth) {
    if (reach(bci, depth)) pending.push_back(bci);
    if (consistent_) points_[bci].target = true;
  };
  jump(0, 0);
  // A handler of nothing but dead code is dead too, and an old class's verifier has not looked at it.
  const auto reachHandlers = [&] {
    for (const ExceptionHandler& handler : method.handlers) {
      uint32_t bci = handler.start;
      while (bci < handler.end && !isReachable(bci)) bci++;
      if (bci < handler.end) jump(handler.handler, 1);
    }
  };

  while (!pending.empty() && consistent_) {
    uint32_t bci = pending.back();
    pending.pop_back();
    while (consistent_) {
      const Instruction instruction(method.code, bci);
      const auto [pops, pushes] = stackEffectOf(file, instruction);
      const int before = points_[bci].depth;
      const int after = before - pops + pushes;
      if (pops > before || after > method.maxStack) consistent_ = false;
      instruction.forEachTarget([&](uint32_t target) { jump(target, after); });
      bci = instruction.next();
      if (instruction.bytecode() == Bytecode::jsr && bci < points_.size()) jump(bci, before);
      if (!instruction.fallsThrough() || !reach(bci, after)) break;
    }
    if (pending.empty()) reachHandlers();
  }
}

bool FlowMap::reach(uint32_t bci, int depth) {
  if (bci >= points_.size() || (isReachable(bci) && points_[bci].depth != depth)) consistent_ = false;
  if (!consistent_ || isReachable(bci)) return false;
  points_[bci].depth = static_cast<uint16_t>(depth);
  points_[bci].reachable = true;
  return true;
}

}  // namespace thresher
