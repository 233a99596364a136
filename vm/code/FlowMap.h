// What both engines need to know of a method's control flow before they read it in order: which instructions can
// run, how deep the operand stack is at each, and which are reached other than from the one before.
#pragma once

#include <cstdint>
#include <vector>

#include "vm/classfile/Bytecodes.h"

namespace thresher {

class FlowMap {
 public:
  FlowMap(const ClassFile& file, const MethodInfo& method);

  // False if the depths disagree, which in verified code takes a subroutine that changes its caller's stack.
  [[nodiscard]] bool isConsistent() const { return consistent_; }
  [[nodiscard]] bool isReachable(uint32_t bci) const { return points_[bci].reachable; }
  [[nodiscard]] bool isTarget(uint32_t bci) const { return points_[bci].target; }
  [[nodiscard]] uint32_t depthAt(uint32_t bci) const { return points_[bci].depth; }

 private:
  struct Point {
    uint16_t depth = 0;
    bool reachable = false;
    bool target = false;
  };

  bool reach(uint32_t bci, int depth);

  std::vector<Point> points_;
  bool consistent_ = true;
};

// Slots of the operand stack.
struct StackEffect {
  int pops;
  int pushes;
};
StackEffect stackEffectOf(const ClassFile& file, const Instruction& instruction);

}  // namespace thresher
