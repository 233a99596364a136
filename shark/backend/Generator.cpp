#include "shark/backend/Generator.h"

#include <llvm/CodeGen/MachineFunctionPass.h>
#include <llvm/CodeGen/Passes.h>

#include <functional>

#include "shark/backend/DeadRegisters.h"

namespace thresher::shark {
namespace {

// Changes no control flow.
class MachineStep final : public llvm::MachineFunctionPass {
 public:
  using Action = std::function<void(llvm::MachineFunction&)>;

  explicit MachineStep(Action action) : MachineFunctionPass(identity), action_(std::move(action)) {}

  [[nodiscard]] llvm::StringRef getPassName() const override { return "Shark's dead references"; }

 protected:
  void getAnalysisUsage(llvm::AnalysisUsage& usage) const override {
    usage.setPreservesCFG();
    MachineFunctionPass::getAnalysisUsage(usage);
  }

  bool runOnMachineFunction(llvm::MachineFunction& function) override {
    action_(function);
    return true;
  }

 private:
  static inline char identity = 0;

  Action action_;
};

}  // namespace

Generator::Generator(llvm::TargetMachine& machine, llvm::CodeGenFileType kind) {
  machine.addPassesToEmitFile(*this, stream_, nullptr, kind);
}

llvm::StringRef Generator::generate(llvm::Module& module) {
  output_.clear();
  frameMap_ = {};
  run(module);
  return output_;
}

// Shrink-wrapping, if there is any, chooses where the prologue goes, so it must see the final use of registers.
void Generator::add(llvm::Pass* pass) {
  const bool makesPrologue = pass->getPassID() == &llvm::PrologEpilogCodeInserterID;
  if ((makesPrologue || pass->getPassID() == &llvm::ShrinkWrapID) && !std::exchange(findsDeadSlots_, true)) {
    PassManager::add(new MachineStep([this](llvm::MachineFunction& function) {
      overwriteDeadRegisters(function);
      deadSlots_.emplace(function);
    }));
  }
  PassManager::add(pass);
  if (!makesPrologue) return;
  PassManager::add(new MachineStep([this](const llvm::MachineFunction& function) {
    if (!deadSlots_) return;
    if (FrameMap map = deadSlots_->mapOf(function); map.unitCount != 0) frameMap_ = std::move(map);
  }));
}

}  // namespace thresher::shark
