#include "shark/backend/Target.h"

#include <llvm/Config/llvm-config.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/SubtargetFeature.h>

#include <mutex>

namespace thresher::shark {
namespace {

constexpr Target targets[] = {
#include "Targets.inc"
};

// Not "for a JIT", which on MIPS means absolute jumps whatever the relocation model.
llvm::Expected<Machine> newMachine(const Target& row, llvm::StringRef cpu, llvm::StringRef features,
                                   llvm::CodeGenOptLevel level) {
#if LLVM_VERSION_MAJOR >= 21
  const llvm::Triple triple(row.triple);
#else
  const std::string triple = row.triple;
#endif
  std::string error;
  const llvm::Target* target = llvm::TargetRegistry::lookupTarget(triple, error);
  if (target == nullptr) return llvm::createStringError(error);
  llvm::TargetOptions options;
  options.AllowFPOpFusion = llvm::FPOpFusion::Strict;
  if (llvm::Triple(row.triple).isRISCV64()) options.MCOptions.ABIName = "lp64d";
  Machine machine(
      target->createTargetMachine(triple, cpu, features, options, row.model, llvm::CodeModel::Small, level));
  // It is AArch64's default for quick code, and miscompiles an ordered store of half a floating-point register.
  machine->setGlobalISel(false);
  return machine;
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
    llvm::InitializeNativeTargetAsmParser();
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
    llvm::InitializeAllAsmParsers();
  });
  for (const Target& target : targets) {
    if (name == target.name) return target;
  }
  return llvm::createStringError(std::errc::invalid_argument, "Shark knows no target named '%s'", name.str().c_str());
}

llvm::Expected<Machine> Target::createMachine(const std::string& processor, llvm::CodeGenOptLevel level) const {
  llvm::Expected<Machine> baseline = newMachine(*this, cpu, features, level);
  if (!baseline || processor.empty()) return baseline;
  if (knowsProcessor(**baseline, processor)) return newMachine(*this, processor, features, level);
  return llvm::createStringError(std::errc::invalid_argument, "LLVM knows no processor named '%s'", processor.c_str());
}

llvm::Expected<Machine> Target::createHostMachine(llvm::CodeGenOptLevel level) const {
  llvm::Expected<Machine> baseline = newMachine(*this, cpu, features, level);
  if (!baseline) return baseline;
  const llvm::StringRef detected = llvm::sys::getHostCPUName();
  llvm::SubtargetFeatures all(features);
  for (const auto& feature : llvm::sys::getHostCPUFeatures()) all.AddFeature(feature.first(), feature.second);
  const bool isKnown = detected != "generic" && knowsProcessor(**baseline, detected);
  return newMachine(*this, isKnown ? detected : cpu, all.getString(), level);
}

// On POWER a volatile store has its barrier in front, so each volatile load needs one too. LLVM puts that of a
// compare-and-swap between the load and the store, where one that fails has passed none. It also makes an instruction
// of a fence that is only for the compiler, whose work is done once volatile accesses alone keep the order.
void Target::completeBarriers(llvm::Function& function) const {
  if (order != Order::Power) return;
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    if (auto* fence = llvm::dyn_cast<llvm::FenceInst>(&instruction)) {
      if (fence->getSyncScopeID() == llvm::SyncScope::SingleThread) fence->eraseFromParent();
      continue;
    }
    auto* exchange = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&instruction);
    if (exchange == nullptr || exchange->getFailureOrdering() != llvm::AtomicOrdering::SequentiallyConsistent) continue;
    llvm::IRBuilder<>(exchange).CreateFence(llvm::AtomicOrdering::SequentiallyConsistent);
    exchange->setSuccessOrdering(llvm::AtomicOrdering::Acquire);
    exchange->setFailureOrdering(llvm::AtomicOrdering::Acquire);
  }
}

}  // namespace thresher::shark
