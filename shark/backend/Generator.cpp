#include "shark/backend/Generator.h"

#include <llvm/CodeGen/MachineFunctionPass.h>
#include <llvm/CodeGen/Passes.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/PassInfo.h>

#include <array>
#include <functional>

#include "shark/backend/DeadRegisters.h"

namespace thresher::shark {
namespace {

// Optimisations that plain code gains little from, and the lowering of what it cannot hold. Most would do nothing, but
// only after their analyses have been run. They are named as in LLVM's options, and a name that it lacks does no harm.
constexpr std::array needlessForPlainCode{"break-false-deps",
                                          "canon-freeze",
                                          "consthoist",
                                          "early-machinelicm",
                                          "expand-memcmp",
                                          "expand-reductions",
                                          "interleaved-access",
                                          "loop-reduce",
                                          "lrshrink",
                                          "machine-combiner",
                                          "machinelicm",
                                          "mergeicmps",
                                          "objc-arc-contract",
                                          "partially-inline-libcalls",
                                          "replace-with-veclib",
                                          "scalarize-masked-mem-intrin",
                                          "stack-coloring",
                                          "tilepreconfig",
                                          "x86-avoid-sfb",
                                          "x86-domain-reassignment",
                                          "x86-execution-domain-fix",
                                          "x86-lvi-load",
                                          "x86-partial-reduction"};
constexpr std::array needlessForDrafts{"early-ifcvt",         "early-tailduplication", "machine-cse",
                                       "machine-latecleanup", "postra-machine-sink",   "shrink-wrap",
                                       "tailduplication",     "x86-cmov-conversion",   "x86-fixup-bw-insts",
                                       "x86-fixup-leas",      "x86-optimize-leas"};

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

Generator::Generator(llvm::TargetMachine& machine, llvm::CodeGenFileType kind, Passes passes)
    : machine_(machine), passes_(passes) {
  if (passes != Passes::All) {
    omitted_.assign(needlessForPlainCode.begin(), needlessForPlainCode.end());
    if (machine.getMCSubtargetInfo()->getSchedModel().isOutOfOrder()) omitted_.emplace_back("machine-scheduler");
  }
  if (passes == Passes::Draft) llvm::append_range(omitted_, needlessForDrafts);
  machine.addPassesToEmitFile(*this, stream_, nullptr, kind);
}

llvm::StringRef Generator::generate(llvm::Module& module) {
  output_.clear();
  frameMap_ = {};
  machine_.setFastISel(passes_ == Passes::Draft || machine_.getOptLevel() == llvm::CodeGenOptLevel::None);
  run(module);
  return output_;
}

// Shrink-wrapping, if there is any, chooses where the prologue goes, so it must see the final use of registers.
void Generator::add(llvm::Pass* pass) {
  const llvm::PassInfo* info = llvm::Pass::lookupPassInfo(pass->getPassID());
  if (info != nullptr && llvm::is_contained(omitted_, info->getPassArgument())) {
    delete pass;
    return;
  }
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
