// The message of a VerifyError: what is wrong, where, and the frame there, in HotSpot's layout.
#include "vm/verifier/MethodChecker.h"

namespace thresher::verifier {
namespace {

std::string describe(std::span<const Type> types) {
  std::string text;
  for (const Type type : types) text += (text.empty() ? " " : ", ") + type.describe();
  return '{' + text + " }";
}

std::string_view instructionName(Bytes code, uint32_t bci) {
  if (bci >= code.size()) return "<invalid>";
  if (code[bci] >= bytecodeTable.size()) return "<illegal>";
  std::string_view name = bytecodeTable[code[bci]].name;
  if (name.ends_with('_')) name.remove_suffix(1);
  return name;
}

}  // namespace

std::string MethodChecker::methodName() const {
  return fmt::format("{}.{}{}", file_.name()->text(), method_->name->text(), method_->descriptor->text());
}

void MethodChecker::reject(std::string_view summary, std::string_view reason) const {
  throw Rejection{Rejection::Kind::Verify,
                  fmt::format("{}\nException Details:\n  Location:\n    {} @{}: {}\n  Reason:\n    {}\n"
                              "  Current Frame:\n    bci: @{}\n    flags: {{ {}}}\n    locals: {}\n    stack: {}\n",
                              summary, methodName(), bci_, instructionName(method_->code, bci_), reason, bci_,
                              thisUninitialized_ ? "flagThisUninit " : "", describe(locals_), describe(stack()))};
}

void MethodChecker::rejectOperand(std::string_view wanted) const {
  reject("Bad type on operand stack", fmt::format("Type {} (current frame, stack[{}]) is not assignable to {}",
                                                  top().describe(), depth_ - 1, wanted));
}

void MethodChecker::rejectUnderflow() const { reject("Operand stack underflow", "Attempt to pop empty stack."); }

void MethodChecker::rejectTransfer(Transfer transfer, uint32_t target, std::string_view reason) const {
  if (transfer == Transfer::FallThrough) reject("Instruction type does not match stack map", reason);
  if (transfer == Transfer::Branch)
    reject(fmt::format("Inconsistent stackmap frames at branch target {}", target), reason);
  reject(fmt::format("Stack map does not match the one at exception handler {}", target), reason);
}

void MethodChecker::rejectFormat(std::string_view fault, unsigned value) const {
  throw Rejection{Rejection::Kind::ClassFormat,
                  fmt::format("Illegal {} {} in method '{}'", fault, value, methodName())};
}

}  // namespace thresher::verifier
