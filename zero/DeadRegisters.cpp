#include "zero/DeadRegisters.h"

#include <algorithm>

#include "vm/code/BlockMap.h"
#include "vm/objects/Class.h"
#include "vm/threads/Thread.h"
#include "zero/Translator.h"

namespace thresher::zero {
namespace {

using Locals = std::vector<bool>;

// For each local, whether it holds a reference however control gets to an instruction.
class ReferenceFlow {
 public:
  ReferenceFlow(const Method& method, const BlockMap& map) : code_(method.info->code), atStart_(map.blocks().size()) {
    Locals parameters(method.info->maxLocals);
    for (size_t slot = 0; const BasicType type : method.signature->parameters) {
      parameters[slot] = type == BasicType::Reference;
      slot += slotsOf(type);
    }
    reach(*map.blocks().front(), parameters);
    while (!pending_.empty()) {
      const BytecodeBlock& block = *pending_.back();
      pending_.pop_back();
      Locals locals = atStart_[block.order];
      const auto mayThrow = [&] {
        if (block.onException != nullptr) reach(*block.onException, locals);
      };
      mayThrow();
      advance(locals, block.start, block.end, mayThrow);
      for (const BytecodeBlock* next : block.successors) reach(*next, locals);
    }
  }

  [[nodiscard]] Locals before(const BytecodeBlock& block, uint32_t bci) const {
    Locals locals = atStart_[block.order];
    advance(locals, block.start, bci, [] {});
    return locals;
  }

 private:
  void advance(Locals& locals, uint32_t from, uint32_t to, FunctionRef<void()> afterStore) const {
    while (from < to) {
      const Instruction instruction(code_, from);
      from = instruction.next();
      if (!inRange(instruction.bytecode(), Bytecode::istore, Bytecode::astore)) continue;
      locals[instruction.index()] = instruction.bytecode() == Bytecode::astore;
      afterStore();
    }
  }

  void reach(const BytecodeBlock& block, const Locals& locals) {
    Locals& known = atStart_[block.order];
    Locals met = locals;
    for (size_t i = 0; i < known.size(); i++) met[i] = met[i] && known[i];
    if (met == known) return;
    known = std::move(met);
    pending_.push_back(&block);
  }

  Bytes code_;
  std::vector<Locals> atStart_;  // empty until the block is reached
  std::vector<const BytecodeBlock*> pending_;
};

DeadRegisters findDeadRegisters(Method& method, const Translation& translation, size_t operation) {
  const uint32_t bci = translation.operations[operation].bci;
  const FlowMap flow(*method.holder->file, *method.info);
  const RegisterUse use = registerUseAt(method, flow, translation.isPlain, operation);
  DeadRegisters dead;
  const auto isNeeded = [&](uint32_t where) { return std::ranges::find(use.needed, where) != use.needed.end(); };
  for (uint32_t where = translation.localCount + ZeroFrame::slots; where < use.end; where++) {
    if (!isNeeded(where)) dead.always.push_back(where);
  }

  const BlockMap map(*method.info, flow, 0);
  const BytecodeBlock& block = map.containing(bci);
  const Liveness live = map.liveBefore(block, bci);
  const Locals references = ReferenceFlow(method, map).before(block, bci);
  for (uint32_t local = 0; local < translation.localCount; local++) {
    // JLS 12.6: no object is finalized before its constructor ends. A method's lock is taken from its receiver.
    const bool isKeptReceiver = local == 0 && (method.isConstructor() || method.is(acc::Synchronized));
    if (live[local] != BasicType::Void || isNeeded(local) || isKeptReceiver) continue;
    (references[local] ? dead.unread : dead.always).push_back(local);
  }
  return dead;
}

}  // namespace

void clearDeadRegisters(Thread& thread, KeptLocals kept) {
  for (Frame* frame = thread.topFrame; frame != nullptr; frame = frame->previous) {
    Method& method = *frame->code->method;
    if (frame->code != &method.interpreted || method.is(acc::Native)) continue;
    const auto& interpreted = *static_cast<ZeroFrame*>(frame);
    Translation& translation = *interpreted.translation;
    if (translation.labels.empty()) continue;  // it runs no bytecode
    const auto [known, isNew] = translation.deadRegisters.try_emplace(interpreted.operation());
    if (isNew)
      known->second = findDeadRegisters(method, translation, interpreted.operation() - translation.operations.data());
    for (const uint16_t where : known->second.always) interpreted.registers[where] = 0;
    if (kept == KeptLocals::Live) {
      for (const uint16_t where : known->second.unread) interpreted.registers[where] = 0;
    }
  }
}

}  // namespace thresher::zero
