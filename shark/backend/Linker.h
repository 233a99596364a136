// Links objects into the VM's executable memory, and then forgets them: the VM owns the result. An object's only
// outside symbols are the C library's, for what the processor has no instruction for: fma, floor, 64-bit division.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <memory>

#include "shark/backend/Backend.h"

namespace thresher::shark {

class Linker {
 public:
  virtual ~Linker() = default;
  virtual void link(llvm::StringRef object, llvm::StringRef symbol, Emitted& result) = 0;
};

std::unique_ptr<Linker> createOrcLinker(Backend::Allocator allocator);
std::unique_ptr<Linker> createDyldLinker(Backend::Allocator allocator);

}  // namespace thresher::shark
