// The ways out of compiled code: returning, unwinding, raising, and leaving for the interpreter.
#include <algorithm>

#include "shark/backend/Lowering.h"
#include "shark/backend/Pipeline.h"
#include "shark/ir/Passing.h"

namespace thresher::shark {

void Lowering::lowerGuard(const Node& node) {
  llvm::BasicBlock* exit = exitBlock(*node.state);
  if (optimized_) exit = keepApart(*exit);
  expect(input(node, 0), node.expected, exit);
}

void Lowering::lowerPoll(const Node& node) {
  llvm::LoadInst* limit = load(word_, at(thread_, layout_.threadStackLimit), Alias::Thread);
  limit->setVolatile(true);
  // The sign is quicker to test. Only a 32-bit process has stacks in the upper half of its addresses.
  reportUnless(
      word_ == slot_ ? ir_.CreateIsNotNeg(limit) : ir_.CreateICmpNE(limit, llvm::Constant::getAllOnesValue(word_)),
      Helper::Poll, node);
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
  return store(asWideAsSlot(valueOf(&value)), slots, Alias::Thread);
}

void Lowering::storePassed(const Node& value, llvm::Value* slots) {
  switch (passedFormOf(value, layout_)) {
    case PassedForm::Whole: storeInSlots(value, slots); break;
    case PassedForm::Half: store(valueOf(&value), slots, Alias::Thread); break;
    case PassedForm::Compressed: store(encode(valueOf(&value)), slots, Alias::Thread); break;
  }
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

void Lowering::callDeoptimize() {
  if (graph_.linksFrame) unlinkFrame();
  llvm::CallInst* result = callHelperWith(Helper::Deoptimize, frame(), {exitValues_});
  calls_.markSafepoint(*result, exitSite);
  result->addFnAttr(llvm::Attribute::Cold);
  ir_.CreateRet(result);
}

llvm::BasicBlock* Lowering::exitPart(size_t index) {
  llvm::BasicBlock*& block = exitParts_[index];
  if (block != nullptr) return block;
  if (exitValues_ == nullptr) {
    size_t most = 0;
    for (const FrameState* each : graph_.exits) most = std::max(most, slotAfter(each->passed));
    exitValues_ = newStackSlots(slot_, most);
  }
  const llvm::IRBuilderBase::InsertPointGuard restore(ir_);
  ir_.SetInsertPoint(block = newBlock());
  if (index == exitTree_.root()) {
    callDeoptimize();
    return block;
  }
  if (index < exitTree_.root()) store(ir_.getInt32(index), exitValues_, Alias::Thread);
  const auto [state, end, parent] = exitTree_.parts[index];
  const std::span<Node* const> values = std::span(state->passed).first(end);
  const size_t start = exitTree_.parts[parent].end;
  size_t slot = slotAfter(values.first(start));
  for (const Node* value : values.subspan(start)) {
    storePassed(*value, at(exitValues_, static_cast<int64_t>(slot * sizeof(Slot))));
    slot += passedSlots(value->type);
  }
  ir_.CreateBr(exitPart(parent));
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
