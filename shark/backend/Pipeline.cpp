#include "shark/backend/Pipeline.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>

namespace thresher::shark {
namespace {

constexpr const char* scalarPasses =
    "simplifycfg,early-cse<memssa>,instcombine<no-verify-fixpoint>,jump-threading,simplifycfg";

constexpr const char* loopPasses =
    "loop-mssa(licm<no-allowspeculation>,loop-rotate,licm<allowspeculation>),"
    "simplifycfg,instcombine<no-verify-fixpoint>,loop(indvars,loop-deletion),gvn,correlated-propagation";

// Whether an address on the way to this one has a variable part: it may then lie outside the object.
bool passesThroughDerivedPointer(const llvm::Value* address) {
  const auto* last = llvm::dyn_cast<llvm::GetElementPtrInst>(address);
  const auto* before = last != nullptr ? llvm::dyn_cast<llvm::GetElementPtrInst>(last->getPointerOperand()) : nullptr;
  return before != nullptr && !before->hasAllConstantIndices();
}

// The collector keeps an object for a pointer into it, but not for one outside it, and loop strength reduction makes
// those. So an array that a loop indexes is stored in the frame before the loop: no register has to hold it.
void keepBasesAlive(llvm::Function& function) {
  const llvm::DominatorTree dominators(function);
  const llvm::LoopInfo loops(dominators);
  llvm::SmallSetVector<std::pair<llvm::Value*, llvm::Instruction*>, 16> kept;
  for (llvm::BasicBlock& block : function) {
    for (llvm::Instruction& instruction : block) {
      auto* address = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction);
      if (address == nullptr || (address->hasAllConstantIndices() && !passesThroughDerivedPointer(address))) continue;
      // getUnderlyingObject stops at a vector of addresses.
      llvm::Value* base = address;
      while (auto* step = llvm::dyn_cast<llvm::GetElementPtrInst>(base)) base = step->getPointerOperand();
      base = llvm::getUnderlyingObject(base, 0);
      if (!llvm::isa<llvm::Instruction>(base) || llvm::isa<llvm::AllocaInst>(base)) continue;
      const llvm::Loop* outermost = nullptr;
      for (const llvm::Loop* loop = loops.getLoopFor(&block); loop != nullptr && loop->isLoopInvariant(base);
           loop = loop->getParentLoop()) {
        outermost = loop;
      }
      if (outermost != nullptr) {
        kept.insert({base, dominators.getNode(outermost->getHeader())->getIDom()->getBlock()->getTerminator()});
      } else if (passesThroughDerivedPointer(address)) {
        kept.insert({base, address});
      }
    }
  }
  llvm::IRBuilder<> entry(&function.getEntryBlock(), function.getEntryBlock().begin());
  for (const auto& [base, before] : kept)
    llvm::IRBuilder<>(before).CreateStore(base, entry.CreateAlloca(base->getType()), true);
}

}  // namespace

Pipeline::Pipeline(llvm::TargetMachine& machine) : builder_(&machine) {
  builder_.registerModuleAnalyses(moduleAnalyses_);
  builder_.registerCGSCCAnalyses(callGraphAnalyses_);
  builder_.registerFunctionAnalyses(functionAnalyses_);
  builder_.registerLoopAnalyses(loopAnalyses_);
  builder_.crossRegisterProxies(loopAnalyses_, functionAnalyses_, callGraphAnalyses_, moduleAnalyses_);
  llvm::cantFail(builder_.parsePassPipeline(scalar_, scalarPasses));
  llvm::cantFail(builder_.parsePassPipeline(loops_, loopPasses));
  llvm::cantFail(builder_.parsePassPipeline(vectorizing_, "loop-vectorize,loop-load-elim"));
  llvm::cantFail(builder_.parsePassPipeline(unrolling_, "loop-unroll<O2>"));
  llvm::cantFail(builder_.parsePassPipeline(tidying_, "instcombine<no-verify-fixpoint>,simplifycfg"));
}

void Pipeline::optimize(llvm::Function& function, bool hasTightLoops, const BackendOptions& options) {
  scalar_.run(function, functionAnalyses_);
  if (hasTightLoops) {
    loops_.run(function, functionAnalyses_);
    if (options.vectorizes) vectorizing_.run(function, functionAnalyses_);
    if (options.unrolls) unrolling_.run(function, functionAnalyses_);
    tidying_.run(function, functionAnalyses_);
  }
  loopAnalyses_.clear();
  functionAnalyses_.clear();
  moduleAnalyses_.clear();
  keepBasesAlive(function);
}

}  // namespace thresher::shark
