#include "shark/backend/CallSites.h"

#include <llvm/CodeGen/MachineInstr.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace thresher::shark {
namespace {

constexpr unsigned unknownLine = 0;
constexpr unsigned leafLine = 1;
constexpr unsigned firstSiteLine = 2;

llvm::DIScope* newScope(llvm::Module& module) {
  llvm::DIBuilder builder(module);
  llvm::DIFile* file = builder.createFile("calls", "");
  builder.createCompileUnit(llvm::dwarf::DW_LANG_Java, file, "", true, "", 0, "", llvm::DICompileUnit::NoDebug);
  llvm::DISubprogram* scope = builder.createFunction(file, "calls", "", file, 0, builder.createSubroutineType(nullptr),
                                                     0, llvm::DINode::FlagZero, llvm::DISubprogram::SPFlagDefinition);
  builder.finalize();
  return scope;
}

void setLine(llvm::Instruction& call, unsigned line, llvm::DIScope* scope) {
  call.setDebugLoc(llvm::DILocation::get(call.getContext(), line, 0, scope));
}

}  // namespace

CallMarker::CallMarker(llvm::Module& module) : scope_(newScope(module)) {}

void CallMarker::markSafepoint(llvm::CallInst& call, std::optional<uint32_t> site) const {
  setLine(call, site ? firstSiteLine + *site : unknownLine, scope_);
}

void CallMarker::markOthers(llvm::Function& function) const {
  for (llvm::Instruction& each : llvm::instructions(function)) {
    if (llvm::isa<llvm::CallInst>(each) && !each.getDebugLoc()) setLine(each, leafLine, scope_);
  }
}

bool isSafepoint(const llvm::MachineInstr& instruction) {
  if (!instruction.isCall() || instruction.isReturn()) return false;
  if (const llvm::DebugLoc& location = instruction.getDebugLoc()) return location.getLine() != leafLine;
  // The code generator's own calls, as of memcpy, name their functions so.
  return llvm::none_of(instruction.operands(),
                       [](const llvm::MachineOperand& each) { return each.isSymbol() || each.isMCSymbol(); });
}

std::optional<uint32_t> siteOf(const llvm::MachineInstr& call) {
  const llvm::DebugLoc& location = call.getDebugLoc();
  if (!location || location.getLine() < firstSiteLine) return std::nullopt;
  return location.getLine() - firstSiteLine;
}

}  // namespace thresher::shark
