// Tells the machine passes in which calls a collection can happen, and which call site the frame record then shows.
// The mark is the line of a debug location, which every target carries from a call to its instruction, and which LLVM
// resets when it merges two calls. The function has no subprogram, so no debug information is made.
#pragma once

#include <cstdint>
#include <optional>

namespace llvm {
class CallInst;
class DIScope;
class Function;
class MachineInstr;
class Module;
}  // namespace llvm

namespace thresher::shark {

// The name of the frame record's alloca.
constexpr const char* frameRecordName = "frame";

class CallMarker {
 public:
  explicit CallMarker(llvm::Module& module);

  // A collection can happen in this call. Nothing for a site that is not a constant.
  void markSafepoint(llvm::CallInst& call, std::optional<uint32_t> site) const;
  // And in no other.
  void markOthers(llvm::Function& function) const;

 private:
  llvm::DIScope* scope_;
};

// Whether the frame may be suspended at this instruction during a collection.
bool isSafepoint(const llvm::MachineInstr& instruction);
// Of a safepoint. Nothing if it may be any.
std::optional<uint32_t> siteOf(const llvm::MachineInstr& call);

}  // namespace thresher::shark
