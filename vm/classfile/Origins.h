// Finds which instruction pushed each operand of another, so that a NullPointerException's message can name the
// expression. It need not be exact: it follows loops once, and gives up on a huge method.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "vm/classfile/Bytecodes.h"

namespace thresher {

class Origins {
 public:
  // Follows the method, whose code is verified, at least until it reaches `goal`.
  Origins(const ClassFile& file, const MethodInfo& method, uint32_t goal);

  // What pushed the deepest (0) or the next (1) operand of the instruction at `bci`. Copies and casts are seen through.
  // Nothing if that depends on the path taken.
  [[nodiscard]] std::optional<Instruction> ofOperand(uint32_t bci, unsigned which) const;
  // Whether, at `bci`, the local has not been stored to since the method or the exception handler began.
  [[nodiscard]] bool isUnwritten(uint32_t bci, uint16_t local) const;

 private:
  static constexpr uint16_t unknown = UINT16_MAX;
  static constexpr unsigned trackedLocals = 64;

  struct State {
    std::vector<uint16_t> stack;  // for each slot, a bci
    uint64_t written = 0;
  };
  struct Visit {
    bool happened = false;
    std::array<uint16_t, 2> operands{unknown, unknown};
    uint64_t written = 0;
  };

  bool sweep();
  void step(const Instruction& instruction, State& state);
  void flowTo(uint32_t bci, const State& state);

  const ClassFile& file_;
  Bytes code_;
  std::vector<Visit> visits_;                // by bci
  std::vector<std::optional<State>> joins_;  // by bci: the state that branches bring there
  int64_t budget_ = 1'000'000;               // instructions passed and slots copied
};

}  // namespace thresher
