#include "zero/Emitter.h"

#include <algorithm>

namespace thresher::zero {

Operation& Emitter::emit(Opcode opcode, uint16_t a, uint16_t b, uint16_t c) {
  if (probe_ != nullptr && probe_->operation == operations.size()) describe(opcode, b, c);
  last_ = Last::Fixed;
  Operation& operation = operations.emplace_back();
  operation.bci = bci_;
  operation.a = a;
  operation.b = b;
  operation.c = c;
  operation.become(opcode);
  return operation;
}

void Emitter::reserve(const MethodInfo& method) {
  operations.reserve((method.code.size() / 2) + 2);
  labels.reserve((method.code.size() / 8) + 1);
  stack_.reserve(method.maxStack);
}

void Emitter::finish() {
  out_.operations = FixedArray<Operation>::copyOf(operations);
  out_.labels = FixedArray<Translation::Label>::copyOf(labels);
}

void Emitter::describe(Opcode opcode, uint16_t b, uint16_t c) const {
  probe_->end = opcode == Opcode::Invoke ? b : out_.registerCount;
  probe_->needed = popped_;
  // A Repeat may be emitted out of line. It has all its operands at home.
  for (size_t i = 0; i < (opcode == Opcode::Repeat ? c : stack_.size()); i++) {
    if (opcode == Opcode::Repeat) {
      probe_->needed.push_back(home(i));
    } else if (stack_[i].kind == Operand::Register) {
      probe_->needed.push_back(stack_[i].where);
    }
  }
}

Operation& Emitter::produce(Opcode opcode, unsigned slots, uint16_t b, uint16_t c) {
  Operation& operation = emit(opcode, home(depth()), b, c);
  if (slots != 0) {
    push({Operand::Register, operation.a, 0}, slots);
    last_ = Last::Result;
  }
  return operation;
}

void Emitter::push(Operand operand, unsigned slots) {
  stack_.push_back(operand);
  if (slots == 2) stack_.push_back({Operand::SecondHalf, 0, 0});
}

void Emitter::copy(uint16_t to, const Operand& from) {
  if (from.kind == Operand::Constant) {
    emit(Opcode::Constant, to).bits = from.bits;
  } else if (from.kind == Operand::SecondHalf || from.where == to) {
    return;
  } else if (last_ == Last::Move) {
    operations.back().pair = {to, from.where};
    operations.back().become(Opcode::MoveTwo);
    last_ = Last::Fixed;
  } else {
    emit(Opcode::Move, to, from.where);
    last_ = Last::Move;
  }
}

void Emitter::sendHome(size_t depth) {
  copy(home(depth), stack_[depth]);
  if (stack_[depth].kind != Operand::SecondHalf) stack_[depth] = {Operand::Register, home(depth), 0};
}

uint16_t Emitter::topRegister(unsigned slots) {
  if (peek(slots).kind == Operand::Constant) sendHome(stack_.size() - slots);
  return peek(slots).where;
}

uint16_t Emitter::popRegister(unsigned slots) {
  const uint16_t where = topRegister(slots);
  drop(slots);
  if (probe_ != nullptr) popped_.push_back(where);
  return where;
}

uint16_t Emitter::popConsecutive(unsigned slots) {
  for (size_t i = stack_.size() - slots; i < stack_.size(); i++) {
    sendHome(i);
    if (probe_ != nullptr) popped_.push_back(home(i));
  }
  drop(slots);
  return home(depth());
}

bool Emitter::isReferredTo(uint16_t where) const {
  return std::ranges::any_of(stack_, [&](const Operand& x) { return x.kind == Operand::Register && x.where == where; });
}

void Emitter::store(uint16_t local, unsigned slots) {
  const Operand value = peek(slots);
  drop(slots);
  const bool isLastResult = last_ == Last::Result && value.kind == Operand::Register && value.where == home(depth()) &&
                            operations.back().a == value.where;
  if (isLastResult && !isReferredTo(local)) {
    operations.back().a = local;
    last_ = Last::Fixed;
    return;
  }
  beforeChanging(local);
  copy(local, value);
}

void Emitter::beforeChanging(uint16_t local) {
  for (size_t i = 0; i < stack_.size(); i++) {
    if (stack_[i].kind == Operand::Register && stack_[i].where == local) sendHome(i);
  }
}

void Emitter::shuffle(Bytecode bytecode) {
  const std::string_view before = infoOf(bytecode).pops;
  const std::string_view after = infoOf(bytecode).pushes;
  const size_t base = stack_.size() - before.size();
  std::array<Operand, 4> old{};
  std::copy(stack_.begin() + static_cast<ptrdiff_t>(base), stack_.end(), old.begin());
  // An entry may refer only to a home at or below its own position that still holds its value. If the shuffle would
  // break that, the values really move.
  const bool movesHomes =
      !after.empty() && !after.starts_with(before) &&
      std::ranges::any_of(old, [&](const Operand& x) { return x.kind == Operand::Register && x.where >= home(base); });
  if (movesHomes) {
    emit(Opcode::Shuffle, 0, popConsecutive(static_cast<unsigned>(before.size())), static_cast<uint16_t>(bytecode));
  }
  stack_.resize(base);
  for (const char digit : after) {
    stack_.push_back(movesHomes ? Operand{Operand::Register, home(depth()), 0} : old[digit - '1']);
  }
}

void Emitter::flush() {
  for (size_t i = 0; i < stack_.size(); i++) sendHome(i);
}

void Emitter::label(uint32_t depth) {
  stack_.clear();
  while (stack_.size() < depth) stack_.push_back({Operand::Register, home(stack_.size()), 0});
  labels.push_back({bci_, static_cast<uint16_t>(depth), static_cast<uint32_t>(operations.size())});
  last_ = Last::Fixed;
}

}  // namespace thresher::zero
