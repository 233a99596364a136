// The ways out of compiled code: returning, unwinding, raising, and leaving for the interpreter.
#include <algorithm>

#include "shark/backend/Lowering.h"
#include "shark/backend/Pipeline.h"

namespace thresher::shark {

void Lowering::lowerGuard(const Node& node) {
  llvm::BasicBlock* exit = exitBlock(*node.state);
  if (optimized_) exit = keepApart(*exit);
  expect(input(node, 0), node.expected, exit);
}

void Lowering::lowerPoll(const Node& node) {
  llvm::LoadInst* limit = load(word_, at(thread_, layout_.threadStackLimit), Alias::Thread);
  limit->setVolatile(true);
  reportUnless(ir_.CreateICmpNE(limit, llvm::Constant::getAllOnesValue(word_)), Helper::Poll, node);
}

void Lowering::lowerCount(const Node& node) {
  llvm::Value* countdown = at(code_, layout_.codeCountdown);
  llvm::Value* left = ir_.CreateSub(load(ir_.getInt32Ty(), countdown, Alias::Thread), ir_.getInt32(1));
  store(left, countdown, Alias::Thread);
  reportUnless(ir_.CreateICmpSGE(left, ir_.getInt32(0)), Helper::Count, node);
}

void Lowering::reportUnless(llvm::Value* test, Helper helper, const Node& node) {
  unlessRare(
      test, [] { return nullptr; },
      [&] {
        llvm::Value* leaves =
            callRareHelper(helper, node.position, {ir_.getInt64(node.inLoop || node.watchesScopes ? 1 : 0)});
        if (node.state != nullptr) expect(ir_.CreateIsNull(leaves), true, exitBlock(*node.state));
        return nullptr;
      });
}

llvm::StoreInst* Lowering::storeInSlots(const Node& value, llvm::Value* slots) {
  if (isVector(value.type)) return storeVector(valueOf(&value), slots, Alias::Thread);
  return store(toSlot(valueOf(&value)), slots, Alias::Thread);
}

llvm::Value* Lowering::spill(llvm::Value* buffer, const std::vector<Node*>& values) {
  int64_t offset = 0;
  for (const Node* value : values) {
    if (value->op != Op::Undefined) storeInSlots(*value, at(buffer, offset));
    offset += static_cast<int64_t>(passedSlots(value->type) * sizeof(Slot));
  }
  return buffer;
}

void Lowering::leave(llvm::Value* result) {
  if (graph_.linksFrame) unlinkFrame();
  ir_.CreateRet(result != nullptr ? result : llvm::UndefValue::get(slot_));
}

llvm::BasicBlock* Lowering::unwindBlock() {
  if (unwind_ == nullptr) {
    const llvm::IRBuilderBase::InsertPointGuard restore(ir_);
    ir_.SetInsertPoint(unwind_ = newBlock());
    leave(nullptr);
  }
  return unwind_;
}

llvm::BasicBlock* Lowering::exitBlock(const FrameState& state) {
  llvm::BasicBlock*& block = exits_[state.exit];
  if (block != nullptr) return block;
  const llvm::IRBuilderBase::InsertPointGuard restore(ir_);
  if (exitIndex_ == nullptr) {
    size_t most = 1;
    for (const FrameState* each : graph_.exits) most = std::max(most, slotsBefore(each->passed, nullptr));
    exitValues_ = newStackSlots(slot_, most);
    ir_.SetInsertPoint(newBlock());
    exitIndex_ = ir_.CreatePHI(slot_, graph_.exits.size(), "exit");
    if (graph_.linksFrame) unlinkFrame();
    llvm::CallInst* result = callHelperWith(Helper::Deoptimize, exitIndex_, {exitValues_, frame()});
    calls_.markSafepoint(*result, exitSite);
    result->addFnAttr(llvm::Attribute::Cold);
    ir_.CreateRet(result);
  }
  ir_.SetInsertPoint(block = newBlock());
  spill(exitValues_, state.passed);
  exitIndex_->addIncoming(ir_.getInt64(state.exit), block);
  ir_.CreateBr(exitIndex_->getParent());
  return block;
}

// One block raises each kind of failure for the whole function.
llvm::BasicBlock* Lowering::failureBlock(const Node& check) {
  if (check.failure == Failure::Pending) return unwindBlock();
  const auto failure = static_cast<size_t>(check.failure);
  std::array<llvm::Value*, 3> operands{helperSite(check.position), input(check, 1), input(check, 2)};
  std::array<llvm::PHINode*, 3>& phis = failures_[failure];
  if (phis[0] == nullptr) {
    const llvm::IRBuilderBase::InsertPointGuard restore(ir_);
    ir_.SetInsertPoint(newBlock());
    for (size_t i = 0; i < phis.size(); i++) phis[i] = ir_.CreatePHI(operands[i]->getType(), 2);
    callHelper(Helper::Raise, phis[0], {ir_.getInt64(failure), phis[1], phis[2]})->addFnAttr(llvm::Attribute::Cold);
    ir_.CreateBr(unwindBlock());
  }
  for (size_t i = 0; i < phis.size(); i++) phis[i]->addIncoming(operands[i], ir_.GetInsertBlock());
  return phis[0]->getParent();
}

}  // namespace thresher::shark
