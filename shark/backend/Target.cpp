#include "shark/backend/Target.h"

#include <llvm/ExecutionEngine/Orc/JITTargetMachineBuilder.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/TargetParser/Host.h>

#include <mutex>

namespace thresher::shark {
namespace {

constexpr Target targets[] = {
#include "Targets.inc"
};

llvm::orc::JITTargetMachineBuilder baselineOf(const Target& target, llvm::CodeGenOptLevel level) {
  llvm::orc::JITTargetMachineBuilder builder{llvm::Triple(target.triple)};
  builder.setCPU(target.cpu).setFeatures(target.features);
  builder.setRelocationModel(target.model).setCodeModel(llvm::CodeModel::Small).setCodeGenOptLevel(level);
  builder.getOptions().AllowFPOpFusion = llvm::FPOpFusion::Strict;
  return builder;
}

bool knowsProcessor(const llvm::TargetMachine& machine, llvm::StringRef name) {
  return machine.getMCSubtargetInfo()->isCPUStringValid(name);
}

}  // namespace

llvm::Expected<const Target&> Target::host() {
  static std::once_flag registered;
  std::call_once(registered, [] {
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetAsmPrinter();
  });
  const llvm::Triple process(llvm::sys::getProcessTriple());
  for (const Target& target : targets) {
    const llvm::Triple row(target.triple);
    if (row.getArch() == process.getArch() && (!row.isARM() || row.getEnvironment() == process.getEnvironment()))
      return target;
  }
  return llvm::createStringError(std::errc::not_supported, "Shark has no port to %s", process.str().c_str());
}

llvm::Expected<const Target&> Target::named(llvm::StringRef name) {
  static std::once_flag registered;
  std::call_once(registered, [] {
    llvm::InitializeAllTargetInfos();
    llvm::InitializeAllTargets();
    llvm::InitializeAllTargetMCs();
    llvm::InitializeAllAsmPrinters();
  });
  for (const Target& target : targets) {
    if (name == target.name) return target;
  }
  return llvm::createStringError(std::errc::invalid_argument, "Shark knows no target named '%s'", name.str().c_str());
}

llvm::Expected<Machine> Target::createMachine(const std::string& processor, llvm::CodeGenOptLevel level) const {
  llvm::orc::JITTargetMachineBuilder builder = baselineOf(*this, level);
  llvm::Expected<Machine> baseline = builder.createTargetMachine();
  if (!baseline || processor.empty()) return baseline;
  if (knowsProcessor(**baseline, processor)) return builder.setCPU(processor).createTargetMachine();
  return llvm::createStringError(std::errc::invalid_argument, "LLVM knows no processor named '%s'", processor.c_str());
}

llvm::Expected<Machine> Target::createHostMachine(llvm::CodeGenOptLevel level) const {
  llvm::orc::JITTargetMachineBuilder builder = baselineOf(*this, level);
  llvm::Expected<Machine> baseline = builder.createTargetMachine();
  if (!baseline) return baseline;
  if (const llvm::StringRef detected = llvm::sys::getHostCPUName();
      detected != "generic" && knowsProcessor(**baseline, detected))
    builder.setCPU(detected.str());
  for (const auto& feature : llvm::sys::getHostCPUFeatures())
    builder.getFeatures().AddFeature(feature.first(), feature.second);
  return builder.createTargetMachine();
}

// On POWER a volatile store has its barrier in front, so each volatile load needs one too. LLVM puts that of a
// compare-and-swap between the load and the store, where one that fails has passed none.
void Target::completeBarriers(llvm::Function& function) const {
  if (order != Order::Power) return;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    auto* exchange = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&instruction);
    if (exchange == nullptr || exchange->getFailureOrdering() != llvm::AtomicOrdering::SequentiallyConsistent) continue;
    llvm::IRBuilder<>(exchange).CreateFence(llvm::AtomicOrdering::SequentiallyConsistent);
    exchange->setSuccessOrdering(llvm::AtomicOrdering::Acquire);
    exchange->setFailureOrdering(llvm::AtomicOrdering::Acquire);
  }
}

}  // namespace thresher::shark
