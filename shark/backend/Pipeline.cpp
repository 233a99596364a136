#include "shark/backend/Pipeline.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include <llvm/IR/CFG.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Local.h>
#include "shark/backend/KeepBases.h"
#include "shark/ir/Image.h"

namespace thresher::shark {
namespace {

constexpr const char* scalarPasses =
    "simplifycfg,early-cse<memssa>,instcombine<no-verify-fixpoint>,jump-threading,simplifycfg";
constexpr const char* loopPasses =
    "loop-mssa(licm<no-allowspeculation>,loop-rotate,licm<allowspeculation>),"
    "simplifycfg,instcombine<no-verify-fixpoint>,loop(indvars,loop-deletion)";
// Instructions. In a larger function, value numbering takes long and keeps more values than there are registers.
constexpr unsigned mostNumbered = 3000;
constexpr unsigned mostNumberedWithoutLoops = 20000;

constexpr const char* separatorName = "thresher.separator";

// A short loop that straddles two cache lines can take half as long again. But the padding is run too.
void alignInnermostLoops(llvm::Function& function) {
  constexpr unsigned fewestRounds = 6;
  const llvm::DominatorTree dominators(function);
  const llvm::LoopInfo loops(dominators);
  for (llvm::Loop* loop : loops.getLoopsInPreorder()) {
    if (loop->isInnermost() && llvm::getLoopEstimatedTripCount(loop).value_or(fewestRounds) >= fewestRounds)
      llvm::addStringMetadataToLoop(loop, "llvm.loop.align", Image::alignment);
  }
}

// What LLVM could hoist out of such a loop is cheap, and would have to be kept on the stack.
void spareLoopsThatCall(llvm::Function& function, const llvm::LoopInfo& loops) {
  llvm::SmallPtrSet<llvm::Loop*, 8> spared;
  for (const llvm::Instruction& instruction : llvm::instructions(function)) {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    if (call == nullptr || !call->isIndirectCall() || call->hasFnAttr(llvm::Attribute::Cold) || call->onlyReadsMemory())
      continue;
    for (llvm::Loop* loop = loops.getLoopFor(call->getParent()); loop != nullptr && spared.insert(loop).second;
         loop = loop->getParentLoop())
      llvm::addStringMetadataToLoop(loop, "llvm.licm.disable", 1);
  }
}

void removeSeparators(llvm::Function& function) {
  llvm::Function* separator = function.getParent()->getFunction(separatorName);
  if (separator == nullptr) return;
  for (llvm::User* call : llvm::make_early_inc_range(separator->users())) {
    llvm::BasicBlock* block = llvm::cast<llvm::Instruction>(call)->getParent();
    llvm::cast<llvm::Instruction>(call)->eraseFromParent();
    if (block->size() == 1 && block->getSingleSuccessor() != nullptr)
      llvm::TryToSimplifyUncondBranchFromEmptyBlock(block);
  }
  separator->eraseFromParent();
}

// The fast instruction selector gives up on a block at an atomic access. No pass that is left repeats or splits a plain
// one of a word or less, and a volatile one keeps its place too. So volatile stores also stand for the fences that only
// keep the compiler from reordering stores.
void weakenAtomics(llvm::Function& function) {
  using llvm::AtomicOrdering;
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) {
      const bool isRelaxed = load->getOrdering() == AtomicOrdering::Monotonic && load->getType()->isPointerTy();
      if (isRelaxed) load->setVolatile(true);
      if (isRelaxed || load->getOrdering() == AtomicOrdering::Unordered) load->setAtomic(AtomicOrdering::NotAtomic);
    } else if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
      store->setVolatile(true);
      if (store->getOrdering() == AtomicOrdering::Unordered) store->setAtomic(AtomicOrdering::NotAtomic);
    } else if (auto* fence = llvm::dyn_cast<llvm::FenceInst>(&instruction);
               fence != nullptr && fence->getSyncScopeID() == llvm::SyncScope::SingleThread) {
      fence->eraseFromParent();
    }
  }
}

}  // namespace

llvm::BasicBlock* keepApart(llvm::BasicBlock& target) {
  if (llvm::pred_empty(&target)) return &target;
  llvm::IRBuilder<> ir(llvm::BasicBlock::Create(target.getContext(), "", target.getParent()));
  llvm::CallInst* call = ir.CreateCall(target.getModule()->getOrInsertFunction(separatorName, ir.getVoidTy()));
  call->setOnlyAccessesInaccessibleMemory();
  call->setDoesNotThrow();
  call->setCannotMerge();
  ir.CreateBr(&target);
  return ir.GetInsertBlock();
}

Pipeline::Pipeline(llvm::TargetMachine& machine) : builder_(&machine) {
  builder_.registerModuleAnalyses(moduleAnalyses_);
  builder_.registerCGSCCAnalyses(callGraphAnalyses_);
  builder_.registerFunctionAnalyses(functionAnalyses_);
  builder_.registerLoopAnalyses(loopAnalyses_);
  builder_.crossRegisterProxies(loopAnalyses_, functionAnalyses_, callGraphAnalyses_, moduleAnalyses_);
  llvm::cantFail(builder_.parsePassPipeline(scalar_, scalarPasses));
  llvm::cantFail(builder_.parsePassPipeline(drafting_, "early-cse,simplifycfg"));
  llvm::cantFail(builder_.parsePassPipeline(loops_, loopPasses));
  llvm::cantFail(builder_.parsePassPipeline(numbering_, "gvn,correlated-propagation"));
  llvm::cantFail(builder_.parsePassPipeline(vectorizing_, "loop-vectorize,loop-load-elim"));
  llvm::cantFail(builder_.parsePassPipeline(unrolling_, "loop-unroll<O2>"));
  llvm::cantFail(builder_.parsePassPipeline(tidying_, "instcombine<no-verify-fixpoint>,simplifycfg"));
}

void Pipeline::optimize(llvm::Function& function, bool hasTightLoops, const BackendOptions& options) {
  scalar_.run(function, functionAnalyses_);
  if (hasTightLoops) {
    spareLoopsThatCall(function, functionAnalyses_.getResult<llvm::LoopAnalysis>(function));
    loops_.run(function, functionAnalyses_);
    if (function.getInstructionCount() <= mostNumbered) numbering_.run(function, functionAnalyses_);
    if (options.vectorizes) vectorizing_.run(function, functionAnalyses_);
    if (options.unrolls) unrolling_.run(function, functionAnalyses_);
    tidying_.run(function, functionAnalyses_);
  } else if (options.isThorough && function.getInstructionCount() <= mostNumberedWithoutLoops) {
    numbering_.run(function, functionAnalyses_);
    tidying_.run(function, functionAnalyses_);
  }
  finish(function);
  if (hasTightLoops) alignInnermostLoops(function);
}

void Pipeline::draft(llvm::Function& function) {
  drafting_.run(function, functionAnalyses_);
  finish(function);
  weakenAtomics(function);
}

void Pipeline::finish(llvm::Function& function) {
  loopAnalyses_.clear();
  functionAnalyses_.clear();
  moduleAnalyses_.clear();
  removeSeparators(function);
  keepBasesAlive(function);
}

}  // namespace thresher::shark
