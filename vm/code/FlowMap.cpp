#include "vm/code/FlowMap.h"

#include "vm/classfile/BasicType.h"
#include "vm/objects/Signature.h"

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

}  // namespace

StackEffect stackEffectOf(const ClassFile& file, const Instruction& instruction) {
  const Bytecode bytecode = instruction.bytecode();
  if (bytecode == Bytecode::multianewarray) return {instruction.value(), 1};
  if (!inRange(bytecode, Bytecode::getstatic, Bytecode::invokedynamic)) {
    return fixedEffects[static_cast<size_t>(bytecode)];
  }
  const Symbol* descriptor = file.member(instruction.index()).descriptor;
  if (instruction.isInvoke()) {
    const Signature& signature =
        Signature::of(descriptor, bytecode != Bytecode::invokestatic && bytecode != Bytecode::invokedynamic);
    return {signature.slotCount, static_cast<int>(slotsOf(signature.result))};
  }
  const auto value = static_cast<int>(slotsOf(basicTypeOf(descriptor->text()[0])));
  const int object = bytecode >= Bytecode::getfield ? 1 : 0;
  const bool reads = bytecode == Bytecode::getstatic || bytecode == Bytecode::getfield;
  return reads ? StackEffect{object, value} : StackEffect{object + value, 0};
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
