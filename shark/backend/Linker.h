// Links objects with ORC into the VM's executable memory, and then forgets them: the VM owns the result.
#pragma once

#include <llvm/ExecutionEngine/Orc/Core.h>
#include <llvm/ExecutionEngine/Orc/ObjectLinkingLayer.h>

#include <memory>

#include "shark/backend/Backend.h"

namespace thresher::shark {

class Linker {
 public:
  explicit Linker(Backend::Allocator allocator);
  Linker(const Linker&) = delete;
  Linker& operator=(const Linker&) = delete;
  ~Linker();

  void link(llvm::StringRef object, llvm::StringRef symbol, Emitted& result);

 private:
  class Memory;

  std::unique_ptr<Memory> memory_;
  llvm::orc::ExecutionSession session_;
  llvm::orc::ObjectLinkingLayer layer_;
  llvm::orc::JITDylib& library_;
  std::string problem_;
};

}  // namespace thresher::shark
