// The LLVM passes that Shark runs. The front end has inlined and removed what it could, so few are worth their time.
#pragma once

#include <llvm/IR/PassManager.h>
#include <llvm/Passes/PassBuilder.h>

#include "shark/backend/Backend.h"

namespace thresher::shark {

// A new way into a block that several tests fail to. LLVM would otherwise join those tests into one, which takes more
// instructions than the branches do. `Pipeline::optimize` ends by leaving the new block empty.
llvm::BasicBlock* keepApart(llvm::BasicBlock& target);

class Pipeline {
 public:
  explicit Pipeline(llvm::TargetMachine& machine);

  void optimize(llvm::Function& function, bool hasTightLoops, const BackendOptions& options);
  void draft(llvm::Function& function);

 private:
  void finish(llvm::Function& function);

  llvm::PassBuilder builder_;
  llvm::LoopAnalysisManager loopAnalyses_;
  llvm::FunctionAnalysisManager functionAnalyses_;
  llvm::CGSCCAnalysisManager callGraphAnalyses_;
  llvm::ModuleAnalysisManager moduleAnalyses_;
  llvm::FunctionPassManager drafting_;
  llvm::FunctionPassManager scalar_;
  llvm::FunctionPassManager loops_;
  llvm::FunctionPassManager numbering_;
  llvm::FunctionPassManager vectorizing_;
  llvm::FunctionPassManager unrolling_;
  llvm::FunctionPassManager tidying_;
};

}  // namespace thresher::shark
