#include "vm/classfile/Origins.h"

#include <algorithm>

#include "vm/classfile/BasicType.h"
#include "vm/classfile/Descriptor.h"

namespace thresher {
namespace {

struct Effect {
  size_t pops = 0;
  size_t pushes = 0;
};

size_t slotsOfType(std::string_view descriptor) { return slotsOf(basicTypeOf(descriptor.front())); }

size_t slotsOfLetters(std::string_view letters) {
  return letters.size() + std::ranges::count(letters, 'J') + std::ranges::count(letters, 'D');
}

Effect effectOf(const ClassFile& file, const Instruction& instruction) {
  const Bytecode bytecode = instruction.bytecode();
  if (bytecode == Bytecode::multianewarray) return {static_cast<size_t>(instruction.value()), 1};
  if (!inRange(bytecode, Bytecode::getstatic, Bytecode::invokedynamic)) {
    return {slotsOfLetters(infoOf(bytecode).pops), slotsOfLetters(infoOf(bytecode).pushes)};
  }
  const std::string_view descriptor = file.member(instruction.index()).descriptor->text();
  Effect effect;
  if (inRange(bytecode, Bytecode::getfield, Bytecode::invokespecial) || bytecode == Bytecode::invokeinterface) {
    effect.pops = 1;
  }
  if (instruction.isInvoke()) {
    const auto count = [&](std::string_view parameter) { effect.pops += slotsOfType(parameter); };
    effect.pushes = slotsOfType(forEachParameter(descriptor, count));
  } else {
    const bool stores = bytecode == Bytecode::putstatic || bytecode == Bytecode::putfield;
    (stores ? effect.pops : effect.pushes) += slotsOfType(descriptor);
  }
  return effect;
}

}  // namespace

Origins::Origins(const ClassFile& file, const MethodInfo& method, uint32_t goal)
    : file_(file), code_(method.code), visits_(code_.size()), joins_(code_.size()) {
  joins_[0].emplace();
  for (const ExceptionHandler& entry : method.handlers) joins_[entry.handler] = State{{unknown}};
  // Another sweep is needed only for code that a backward branch alone leads to.
  for (bool progress = true; progress && !visits_[goal].happened;) progress = sweep();
}

// Returns whether it reached new code.
bool Origins::sweep() {
  bool progress = false;
  std::optional<State> state;
  for (uint32_t bci = 0; bci < code_.size();) {
    if (--budget_ < 0) return false;
    const Instruction instruction(code_, bci);
    if (joins_[bci]) {
      if (state) flowTo(bci, *state);
      state = joins_[bci];
    }
    bci = instruction.next();
    if (!state) continue;
    progress |= !visits_[instruction.bci()].happened;
    step(instruction, *state);
    instruction.forEachTarget([&](uint32_t target) { flowTo(target, *state); });
    if (instruction.bytecode() == Bytecode::jsr) {
      state->stack.pop_back();
    } else if (!instruction.fallsThrough()) {
      state.reset();
    }
  }
  return progress;
}

void Origins::step(const Instruction& instruction, State& state) {
  const Bytecode bytecode = instruction.bytecode();
  const Effect effect = effectOf(file_, instruction);
  std::vector<uint16_t>& stack = state.stack;
  // A subroutine may have left more on the stack than it found.
  if (stack.size() < effect.pops) stack.insert(stack.begin(), effect.pops - stack.size(), unknown);
  const size_t base = stack.size() - effect.pops;
  std::array<uint16_t, 4> taken{unknown, unknown, unknown, unknown};
  std::copy_n(stack.data() + base, std::min(effect.pops, taken.size()), taken.begin());
  visits_[instruction.bci()] = {true, {taken[0], taken[1]}, state.written};
  if (bytecode == Bytecode::checkcast) return;

  stack.resize(base);
  if (inRange(bytecode, Bytecode::dup, Bytecode::swap)) {
    for (const char digit : infoOf(bytecode).pushes) stack.push_back(taken[digit - '1']);
  } else {
    stack.resize(base + effect.pushes, static_cast<uint16_t>(instruction.bci()));
  }
  if (inRange(bytecode, Bytecode::istore, Bytecode::astore) && instruction.index() < trackedLocals) {
    state.written |= uint64_t{effect.pops == 2 ? 3U : 1U} << instruction.index();
  }
}

void Origins::flowTo(uint32_t bci, const State& state) {
  budget_ -= std::ssize(state.stack);
  if (budget_ < 0) return;
  std::optional<State>& join = joins_[bci];
  if (!join) {
    join = state;
    return;
  }
  join->written |= state.written;
  for (size_t i = 0; i < join->stack.size(); i++) {
    if (i >= state.stack.size() || join->stack[i] != state.stack[i]) join->stack[i] = unknown;
  }
}

std::optional<Instruction> Origins::ofOperand(uint32_t bci, unsigned which) const {
  const uint16_t origin = visits_[bci].operands[which];
  if (origin == unknown) return std::nullopt;
  return Instruction(code_, origin);
}

bool Origins::isUnwritten(uint32_t bci, uint16_t local) const {
  return local < trackedLocals && (visits_[bci].written >> local & 1) == 0;
}

}  // namespace thresher
