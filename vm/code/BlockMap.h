// A method's bytecode as blocks, with its loops and the liveness of its locals. Looking for a handler is made of
// blocks too, one for each test, so that exceptions are ordinary control flow.
#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "vm/classfile/BasicType.h"
#include "vm/classfile/Bytecodes.h"
#include "vm/code/FlowMap.h"

namespace thresher {

// For each local, the type that it will next be read as; Void if it will not be.
using Liveness = std::vector<BasicType>;

struct BytecodeBlock {
  uint32_t start = 0;
  uint32_t end = 0;
  const ExceptionHandler* tests = nullptr;  // if it is a handler's test, with the handler as its successor
  std::vector<BytecodeBlock*> successors;
  BytecodeBlock* onException = nullptr;  // the next test; null if the exception leaves the method
  uint32_t order = 0;                    // in BlockMap::blocks
  bool isLoopHeader = false;
  // Of a header: which locals, and which blocks, by their order.
  std::vector<bool> changedInLoop;
  std::vector<bool> inLoop;
  Liveness liveIn;
};

class LocalTypes;

class BlockMap {
 public:
  // Only what can be reached from `entryBci`. With `debugged`, the locals that a debugger can see count as live.
  BlockMap(const MethodInfo& method, const FlowMap& flow, uint32_t entryBci, const LocalTypes* debugged = nullptr);

  // In reverse postorder.
  [[nodiscard]] const std::vector<BytecodeBlock*>& blocks() const { return order_; }
  [[nodiscard]] BytecodeBlock& startingAt(uint32_t bci) const { return *byStart_[bci]; }
  [[nodiscard]] const BytecodeBlock& containing(uint32_t bci) const;
  [[nodiscard]] Liveness liveBefore(const BytecodeBlock& block, uint32_t bci) const;
  // Whether each loop is entered at its header alone.
  [[nodiscard]] bool isReducible() const { return reducible_; }
  // Where a ret may go: after any jsr.
  [[nodiscard]] const std::vector<uint32_t>& returnPoints() const { return returnPoints_; }

 private:
  void findBlocks(const FlowMap& flow);
  void connect();
  void order(BytecodeBlock& entry);
  void findLoops();
  void findLiveness();

  const MethodInfo& method_;
  const LocalTypes* debugged_;
  std::deque<BytecodeBlock> storage_;
  std::vector<BytecodeBlock*> byStart_;
  std::vector<BytecodeBlock*> order_;
  std::vector<uint32_t> returnPoints_;
  bool reducible_ = true;
};

}  // namespace thresher
