// A row of cmake/targets.txt, and the LLVM target machines that follow from it.
#pragma once

#include <llvm/Support/Error.h>
#include <llvm/Target/TargetMachine.h>

#include <memory>
#include <string>

namespace thresher::shark {

using Machine = std::unique_ptr<llvm::TargetMachine>;

struct Target {
  enum class Order : uint8_t { Total, Weak, Power };
  enum class Linking : uint8_t { JitLink, Dyld };

  static llvm::Expected<const Target&> host();
  static llvm::Expected<const Target&> named(llvm::StringRef name);

  // For the processor named, or if that is empty for the oldest of the port.
  llvm::Expected<Machine> createMachine(const std::string& processor, llvm::CodeGenOptLevel level) const;
  // For the one that this runs on.
  llvm::Expected<Machine> createHostMachine(llvm::CodeGenOptLevel level) const;
  bool keepsStoresInOrder() const { return order == Order::Total; }
  // Adds the barriers that LLVM would leave out. The last step before code is generated.
  void completeBarriers(llvm::Function& function) const;

  const char* name;
  const char* triple;
  const char* cpu;
  const char* features;
  Order order;
  Linking linker;
  llvm::Reloc::Model model;
};

}  // namespace thresher::shark
