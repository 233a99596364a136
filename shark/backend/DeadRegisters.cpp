#include "shark/backend/DeadRegisters.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/CodeGen/LiveRegUnits.h>
#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/CodeGen/MachineInstrBuilder.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/CodeGen/TargetLowering.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>

#include <bitset>

#include "shark/backend/CallSites.h"

namespace thresher::shark {
namespace {

class Overwriter {
 public:
  explicit Overwriter(llvm::MachineFunction& function)
      : function_(function),
        target_(function.getSubtarget()),
        info_(*target_.getRegisterInfo()),
        steps_(function.getNumBlockIDs()) {
    const llvm::TargetLowering& lowering = *target_.getTargetLowering();
    const llvm::TargetRegisterClass& words = *lowering.getRegClassFor(lowering.getPointerTy(function.getDataLayout()));
    const llvm::MachineRegisterInfo& usage = function.getRegInfo();
    for (const llvm::MCPhysReg* each = usage.getCalleeSavedRegs(); *each != 0; each++) {
      if (words.contains(*each) && !usage.isReserved(*each) && !usage.def_empty(*each)) saved_.push_back(*each);
    }
    for (size_t i = 0; i < saved_.size(); i++) {
      for (const llvm::MCPhysReg whole : info_.superregs_inclusive(saved_[i])) effects_[whole].written.set(i);
      for (const llvm::MCPhysReg part : info_.subregs(saved_[i])) effects_[part].ended.set(i);
    }
  }

  void run() {
    if (saved_.empty()) return;
    for (llvm::MachineBasicBlock& block : function_) findSteps(block);
    std::vector<Registers> atEnd(steps_.size());
    const llvm::ReversePostOrderTraversal<llvm::MachineFunction*> order(&function_);
    const auto walk = [&](const llvm::MachineBasicBlock& block, bool overwrites) {
      Registers written;
      for (const llvm::MachineBasicBlock* before : block.predecessors()) written |= atEnd[before->getNumber()];
      for (const Step& step : llvm::reverse(steps_[block.getNumber()])) {
        if (overwrites && step.safepoint != nullptr) overwrite(*step.safepoint, written & step.ended);
        written = (written & ~step.ended) | step.written;
      }
      return std::exchange(atEnd[block.getNumber()], written) != written;
    };
    for (bool changed = true; std::exchange(changed, false);) {
      for (const llvm::MachineBasicBlock* block : order) changed |= walk(*block, false);
    }
    for (const llvm::MachineBasicBlock* block : order) walk(*block, true);
  }

 private:
  using Registers = std::bitset<32>;  // by index in saved_

  struct Step {
    llvm::MachineInstr* safepoint = nullptr;
    Registers written;  // whole, so perhaps with a reference
    Registers ended;    // written in part, or dead at the safepoint
  };

  void findSteps(llvm::MachineBasicBlock& block) {
    llvm::LiveRegUnits live(info_);
    const bool hasSafepoint = llvm::any_of(block, isSafepoint);
    if (hasSafepoint) live.addLiveOuts(block);
    for (llvm::MachineInstr& instruction : llvm::reverse(block)) {
      if (hasSafepoint) live.stepBackward(instruction);
      Step step;
      if (isSafepoint(instruction)) {
        step.safepoint = &instruction;
        for (size_t i = 0; i < saved_.size(); i++)
          step.ended[i] = live.available(saved_[i]) && !instruction.modifiesRegister(saved_[i], &info_);
      } else {
        for (const llvm::MachineOperand& result : instruction.defs()) {
          if (!result.isReg()) continue;
          const Step effect = effects_.lookup(result.getReg());
          step.written |= effect.written;
          step.ended |= effect.ended;
        }
      }
      if (step.written.any() || step.ended.any()) steps_[block.getNumber()].push_back(step);
    }
  }

  void overwrite(llvm::MachineInstr& call, Registers dead) const {
    for (size_t i = 0; i < saved_.size(); i++) {
      if (!dead[i]) continue;
      llvm::BuildMI(*call.getParent(), call, llvm::DebugLoc(), target_.getInstrInfo()->get(llvm::TargetOpcode::COPY),
                    saved_[i])
          .addReg(target_.getTargetLowering()->getStackPointerRegisterToSaveRestore());
      // Or the copy would be removed as dead.
      call.addOperand(llvm::MachineOperand::CreateReg(saved_[i], false, true));
    }
  }

  llvm::MachineFunction& function_;
  const llvm::TargetSubtargetInfo& target_;
  const llvm::TargetRegisterInfo& info_;
  llvm::SmallVector<llvm::MCPhysReg> saved_;
  llvm::DenseMap<llvm::Register, Step> effects_;  // of writing each
  std::vector<std::vector<Step>> steps_;          // by block, last first
};

}  // namespace

void overwriteDeadRegisters(llvm::MachineFunction& function) { Overwriter(function).run(); }

}  // namespace thresher::shark
