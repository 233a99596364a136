// LLVM's code generator, with Shark's two machine passes: DeadRegisters and DeadSlots.
#pragma once

#include <llvm/ADT/SmallString.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/Target/TargetMachine.h>

#include <optional>
#include <vector>

#include "shark/backend/DeadSlots.h"

namespace thresher::shark {

// Setting up the passes takes as long as running the quick ones, so they are kept.
class Generator : private llvm::legacy::PassManager {
 public:
  enum class Passes : uint8_t {
    All,
    Plain,  // for code that has no vector or snippet, and would gain little from the passes for loops and floats
    Draft,  // fewer still, with the fast instruction selector
  };

  Generator(llvm::TargetMachine& machine, llvm::CodeGenFileType kind, Passes passes = Passes::All);

  // The result lasts until the next call.
  llvm::StringRef generate(llvm::Module& module);
  // Of the module's function that has a frame record.
  FrameMap takeFrameMap() { return std::move(frameMap_); }

 private:
  void add(llvm::Pass* pass) override;

  llvm::TargetMachine& machine_;
  Passes passes_;
  std::vector<llvm::StringRef> omitted_;
  llvm::SmallString<0> output_;
  llvm::raw_svector_ostream stream_{output_};
  bool findsDeadSlots_ = false;
  std::optional<DeadSlots> deadSlots_;
  FrameMap frameMap_;
};

}  // namespace thresher::shark
