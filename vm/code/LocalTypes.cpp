#include "vm/code/LocalTypes.h"

namespace thresher {

LocalTypes::LocalTypes(const ClassFile& file, const MethodInfo& method, const Signature& signature, const FlowMap& flow)
    : code_(method.code), map_(method, flow, 0), parameterSlots_(signature.slotCount), atStart_(map_.blocks().size()) {
  forEachLocalVariable(file, method, [&](const LocalVariable& variable) { variables_.push_back(variable); });

  std::vector<bool> isReached(atStart_.size());
  std::vector<const BytecodeBlock*> pending;
  const auto reach = [&](const BytecodeBlock& block, const Liveness& locals) {
    Liveness& known = atStart_[block.order];
    Liveness met = locals;
    for (size_t i = 0; i < known.size(); i++) met[i] = met[i] == known[i] ? met[i] : BasicType::Void;
    if (isReached[block.order] && met == known) return;
    isReached[block.order] = true;
    known = std::move(met);
    pending.push_back(&block);
  };

  Liveness parameters(method.maxLocals, BasicType::Void);
  for (size_t slot = 0; const BasicType type : signature.parameters) {
    parameters[slot] = type != BasicType::Reference && sizeOf(type) < sizeof(int32_t) ? BasicType::Int : type;
    slot += slotsOf(type);
  }
  reach(*map_.blocks().front(), parameters);
  while (!pending.empty()) {
    const BytecodeBlock& block = *pending.back();
    pending.pop_back();
    Liveness locals = atStart_[block.order];
    const auto mayThrow = [&] {
      if (block.onException != nullptr) reach(*block.onException, locals);
    };
    mayThrow();
    advance(locals, block.start, block.end, mayThrow);
    for (const BytecodeBlock* next : block.successors) reach(*next, locals);
  }
}

void LocalTypes::advance(Liveness& locals, uint32_t from, uint32_t to, FunctionRef<void()> afterStore) const {
  while (from < to) {
    const Instruction instruction(code_, from);
    from = instruction.next();
    if (!inRange(instruction.bytecode(), Bytecode::istore, Bytecode::astore)) continue;
    locals[instruction.index()] = basicTypeOf(infoOf(instruction.bytecode()).pops[0]);
    afterStore();
  }
}

Liveness LocalTypes::before(uint32_t bci) const {
  const BytecodeBlock& block = map_.containing(bci);
  Liveness locals = atStart_[block.order];
  advance(locals, block.start, bci, [] {});
  return locals;
}

Liveness LocalTypes::visibleBefore(uint32_t bci) const {
  const Liveness types = before(bci);
  Liveness visible(types.size(), BasicType::Void);
  if (!map_.returnPoints().empty()) return visible;
  std::copy_n(types.begin(), parameterSlots_, visible.begin());
  for (const LocalVariable& variable : variables_) {
    if (variable.slot < types.size() && bci >= variable.start && bci - variable.start <= variable.length)
      visible[variable.slot] = types[variable.slot];
  }
  return visible;
}

}  // namespace thresher
