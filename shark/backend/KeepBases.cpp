#include "shark/backend/KeepBases.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>

namespace thresher::shark {
namespace {

using Places = llvm::SmallSetVector<llvm::Instruction*, 4>;

bool isMaskedAccess(const llvm::User* user) {
  const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(user);
  return call != nullptr && (call->getIntrinsicID() == llvm::Intrinsic::masked_load ||
                             call->getIntrinsicID() == llvm::Intrinsic::masked_store);
}

// Whether this address, or one on the way to it, may lie outside the object: since the lanes there are masked off, or
// since the earlier one has a variable part.
bool mayLieOutside(const llvm::Value* address) {
  if (llvm::any_of(address->users(), isMaskedAccess)) return true;
  const auto* last = llvm::dyn_cast<llvm::GetElementPtrInst>(address);
  const auto* before = last != nullptr ? llvm::dyn_cast<llvm::GetElementPtrInst>(last->getPointerOperand()) : nullptr;
  return before != nullptr && !before->hasAllConstantIndices();
}

// For each base, the instructions before which it is stored.
llvm::MapVector<llvm::Instruction*, Places> findBases(llvm::Function& function) {
  const llvm::DominatorTree dominators(function);
  const llvm::LoopInfo loops(dominators);
  llvm::MapVector<llvm::Instruction*, Places> bases;
  for (llvm::BasicBlock& block : function) {
    for (llvm::Instruction& instruction : block) {
      auto* address = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction);
      if (address == nullptr || (address->hasAllConstantIndices() && !mayLieOutside(address))) continue;
      // getUnderlyingObject stops at a vector of addresses.
      llvm::Value* root = address;
      while (auto* step = llvm::dyn_cast<llvm::GetElementPtrInst>(root)) root = step->getPointerOperand();
      auto* base = llvm::dyn_cast<llvm::Instruction>(llvm::getUnderlyingObject(root, 0));
      if (base == nullptr || llvm::isa<llvm::AllocaInst>(base)) continue;
      const llvm::Loop* outermost = nullptr;
      for (const llvm::Loop* loop = loops.getLoopFor(&block); loop != nullptr && loop->isLoopInvariant(base);
           loop = loop->getParentLoop()) {
        outermost = loop;
      }
      if (outermost != nullptr) {
        bases[base].insert(dominators.getNode(outermost->getHeader())->getIDom()->getBlock()->getTerminator());
      } else if (mayLieOutside(address)) {
        bases[base].insert(address);
      }
    }
  }
  return bases;
}

// Whether the function soon returns from there, with no call but to raise or to deoptimise.
bool leavesAtOnce(const llvm::BasicBlock* block) {
  const auto callsJava = [](const llvm::Instruction& instruction) {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    return call != nullptr && !call->hasFnAttr(llvm::Attribute::Cold);
  };
  for (int steps = 0; steps < 4 && block != nullptr && llvm::none_of(*block, callsJava); steps++) {
    if (llvm::succ_empty(block)) return true;
    block = block->getSingleSuccessor();
  }
  return false;
}

// Where a base is in use, itself or through an address in it.
class LiveRange {
 public:
  explicit LiveRange(llvm::Instruction& base) : home_(base.getParent()) { addUsesOf(base); }

  // The first places without a later use, on each path from the stores.
  [[nodiscard]] Places endsAfter(const Places& stores) const {
    Places ends;
    llvm::SmallSetVector<llvm::BasicBlock*, 16> reached;
    for (llvm::Instruction* store : stores) reached.insert(store->getParent());
    for (size_t i = 0; i < reached.size(); i++) {
      llvm::BasicBlock* block = reached[i];
      if (leavesAtOnce(block)) continue;
      if (llvm::any_of(llvm::successors(block), [&](llvm::BasicBlock* next) { return liveIn_.contains(next); })) {
        for (llvm::BasicBlock* next : llvm::successors(block)) {
          if (liveIn_.contains(next)) {
            reached.insert(next);
          } else if (!leavesAtOnce(next)) {
            ends.insert(&*next->getFirstInsertionPt());
          }
        }
      } else if (llvm::Instruction* last = lastUses_.lookup(block)) {
        ends.insert(last->isTerminator() ? last : last->getNextNode());
      }
    }
    return ends;
  }

 private:
  void addUsesOf(llvm::Instruction& pointer) {
    for (const llvm::Use& use : pointer.uses()) {
      auto* user = llvm::cast<llvm::Instruction>(use.getUser());
      const auto* phi = llvm::dyn_cast<llvm::PHINode>(user);
      addUse(phi != nullptr ? *phi->getIncomingBlock(use)->getTerminator() : *user);
      if (llvm::isa<llvm::GetElementPtrInst>(user)) addUsesOf(*user);
    }
  }

  void addUse(llvm::Instruction& user) {
    llvm::Instruction*& last = lastUses_[user.getParent()];
    if (last == nullptr || last->comesBefore(&user)) last = &user;
    for (llvm::SmallVector<llvm::BasicBlock*> pending{user.getParent()}; !pending.empty();) {
      llvm::BasicBlock* block = pending.pop_back_val();
      if (block != home_ && liveIn_.insert(block).second) llvm::append_range(pending, llvm::predecessors(block));
    }
  }

  llvm::BasicBlock* home_;
  llvm::SmallPtrSet<llvm::BasicBlock*, 16> liveIn_;
  llvm::DenseMap<llvm::BasicBlock*, llvm::Instruction*> lastUses_;
};

}  // namespace

void keepBasesAlive(llvm::Function& function) {
  llvm::IRBuilder<> entry(&function.getEntryBlock(), function.getEntryBlock().begin());
  for (const auto& [base, stores] : findBases(function)) {
    llvm::Value* slot = entry.CreateAlloca(base->getType());
    for (llvm::Instruction* end : LiveRange(*base).endsAfter(stores))
      llvm::IRBuilder<>(end).CreateStore(llvm::Constant::getNullValue(base->getType()), slot, true);
    for (llvm::Instruction* before : stores) llvm::IRBuilder<>(before).CreateStore(base, slot, true);
  }
}

}  // namespace thresher::shark
