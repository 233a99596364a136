// The translator's model of the operand stack. Loading a local or a constant emits nothing: the stack remembers
// where the value is, and the operation that uses it reads it there. A value goes to its own register, its "home",
// only when it has to: at a label, as an argument, or because the local that it stands for is about to change.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "vm/classfile/Bytecodes.h"
#include "zero/Translation.h"

namespace thresher::zero {

struct Operand {
  enum Kind : uint8_t { Register, Constant, SecondHalf };
  Kind kind;
  uint16_t where;  // a local, or the home of this or a deeper entry
  Slot bits;
};

// The registers that an operation, or what follows it, will read.
struct RegisterUse {
  size_t operation;              // its index
  std::vector<uint16_t> needed;  // besides the locals that later instructions load
  uint32_t end;                  // from here on they are a callee's
};

class Emitter {
 public:
  // It fills in `probe`, if there is one, when it emits that operation.
  explicit Emitter(Translation& out, RegisterUse* probe = nullptr)
      : out_(out), stackBase_(out.localCount + ZeroFrame::slots), probe_(probe) {}

  // Makes room for what such a method usually needs.
  void reserve(const MethodInfo& method);
  // Gives the translation its operations and labels.
  void finish();

  void setBci(uint32_t bci) {
    bci_ = static_cast<uint16_t>(bci);
    popped_.clear();
  }
  [[nodiscard]] uint16_t depth() const { return static_cast<uint16_t>(stack_.size()); }
  [[nodiscard]] uint16_t home(size_t depth) const { return static_cast<uint16_t>(stackBase_ + depth); }

  Operation& emit(Opcode opcode, uint16_t a = 0, uint16_t b = 0, uint16_t c = 0);
  // Emits an operation whose result, of `slots`, is pushed.
  Operation& produce(Opcode opcode, unsigned slots, uint16_t b = 0, uint16_t c = 0);

  void pushLocal(uint16_t local, unsigned slots) { push({Operand::Register, local, 0}, slots); }
  void pushConstant(Slot bits, unsigned slots) { push({Operand::Constant, 0, bits}, slots); }
  [[nodiscard]] const Operand& peek(unsigned slots) const { return stack_[stack_.size() - slots]; }
  void drop(unsigned slots) { stack_.resize(stack_.size() - slots); }
  // The register that holds the top value.
  uint16_t topRegister(unsigned slots);
  uint16_t popRegister(unsigned slots);
  // Pops `slots` that are then in consecutive registers, and returns the first.
  uint16_t popConsecutive(unsigned slots);

  void store(uint16_t local, unsigned slots);
  void beforeChanging(uint16_t local);
  void shuffle(Bytecode bytecode);

  // Sends every entry home.
  void flush();
  // Records that control may enter here, with `depth` entries at home.
  void label(uint32_t depth);

  // So far.
  std::vector<Operation> operations;
  std::vector<Translation::Label> labels;

 private:
  void push(Operand operand, unsigned slots);
  void sendHome(size_t depth);
  void copy(uint16_t to, const Operand& from);
  void describe(Opcode opcode, uint16_t b, uint16_t c) const;
  [[nodiscard]] bool isReferredTo(uint16_t where) const;

  Translation& out_;
  uint32_t stackBase_;
  RegisterUse* probe_;
  std::vector<Operand> stack_;
  std::vector<uint16_t> popped_;  // by this instruction, if there is a probe
  uint16_t bci_ = 0;
  // What may still be changed about the last operation.
  enum class Last : uint8_t { Fixed, Result, Move } last_ = Last::Fixed;
};

}  // namespace thresher::zero
