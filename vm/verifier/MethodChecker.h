// Checks the methods of one class, each in a single pass over its code; private to this folder. The current frame
// is carried from one instruction to the next, and must be assignable to the stack map's wherever control joins.
// A failed check throws a Rejection, in HotSpot's words.
#pragma once

#include <fmt/core.h>

#include <string>
#include <vector>

#include "vm/classfile/Bytecodes.h"
#include "vm/verifier/StackMap.h"
#include "vm/verifier/TypeSystem.h"

namespace thresher::verifier {

class MethodChecker {
 public:
  MethodChecker(const ClassFile& file, const Symbol* name, Hierarchy& hierarchy)
      : file_(file), hierarchy_(hierarchy), types_(file, name, hierarchy), map_(file, types_) {}

  void check(const MethodInfo& method);

 private:
  struct Handler {
    ExceptionHandler entry;
    Type caught;
    uint32_t checkedRevision;
  };

  // What a failure's message may name as the target of a transfer.
  enum class Transfer : uint8_t { FallThrough, Branch, Exception };

  // TypeChecker.cpp: the tables, and the flow of control.
  void enter();
  void findInstructions();
  void prepareHandlers();
  void checkLocalVariableRanges() const;
  void checkCode();
  void checkHandlers(bool thisUninitialized);
  void checkBranch(uint32_t target);
  void checkTransfer(Transfer transfer, uint32_t target, std::span<const Type> stack, bool thisUninitialized);
  void adopt(const StackMap::Frame& frame);
  [[nodiscard]] bool isInstruction(size_t bci) const {
    return bci < positions_.size() && positions_[bci].startsInstruction;
  }

  // CheckInstructions.cpp
  void checkInstruction(const Instruction& instruction);
  void applyEffect(const BytecodeInfo& info);
  void shuffle(const BytecodeInfo& info);
  Type load(uint16_t index, char letter);
  void store(uint16_t index, Type type);
  Type popArray(Bytecode access, char element);
  void checkSwitch(const Instruction& instruction) const;
  void checkReturn(const BytecodeInfo& info);
  void checkConstant(const Instruction& instruction);
  void checkNew(const Instruction& instruction);
  void checkNewArray(const Instruction& instruction);
  [[nodiscard]] Type classAt(uint16_t index) const;
  void requireConstant(uint16_t index, bool hasRightTag) const;

  // CheckMembers.cpp
  void checkField(const Instruction& instruction);
  void checkInvoke(const Instruction& instruction);
  void checkInvokeOperands(const Instruction& instruction) const;
  void checkSpecialHolder(uint16_t index, Type holder);
  void checkConstruction(uint16_t index, Type holder);
  void checkProtected(uint16_t index, Type receiver, std::string_view what);
  void replaceEverywhere(Type old, Type replacement);

  void push(Type type) {
    if (depth_ + (type.isWide() ? 2 : 1) > method_->maxStack) [[unlikely]]
      reject("Operand stack overflow", "Exceeded max stack size.");
    stack_[depth_++] = type;
    if (type.isWide()) stack_[depth_++] = type.secondHalf();
  }
  [[nodiscard]] Type top() const {
    if (depth_ == 0) [[unlikely]]
      rejectUnderflow();
    return stack_[depth_ - 1];
  }
  // Returns what was there. A second half always lies on its first, so it alone is tested.
  Type pop(Type wanted) {
    const Type upper = wanted.isWide() ? wanted.secondHalf() : wanted;
    if (!types_.isAssignable(top(), upper)) [[unlikely]]
      rejectOperand(upper.describe());
    depth_ -= wanted.isWide() ? 2 : 1;
    return stack_[depth_];
  }
  // Initialised or not.
  Type popReference() {
    if (!top().isReference()) rejectOperand("reference type");
    return stack_[--depth_];
  }
  Type popAny(char letter) { return letter == 'L' ? popReference() : pop(Type::of(letter)); }
  [[nodiscard]] Type local(size_t index) const { return index < locals_.size() ? locals_[index] : Type::Top; }
  [[nodiscard]] std::span<const Type> stack() const { return {stack_.data(), depth_}; }

  // Rejections.cpp
  [[noreturn]] void reject(std::string_view summary, std::string_view reason = "Error exists in the bytecode") const;
  [[noreturn]] void rejectOperand(std::string_view wanted) const;
  [[noreturn]] void rejectUnderflow() const;
  [[noreturn]] void rejectTransfer(Transfer transfer, uint32_t target, std::string_view reason) const;
  [[noreturn]] void rejectFormat(std::string_view fault, unsigned value) const;
  [[nodiscard]] std::string methodName() const;

  const ClassFile& file_;
  Hierarchy& hierarchy_;
  TypeSystem types_;

  const MethodInfo* method_ = nullptr;
  Type result_;  // Top for void
  std::vector<Position> positions_;
  StackMap map_;
  std::vector<Handler> handlers_;

  uint32_t bci_ = 0;
  std::vector<Type> locals_;  // those beyond its end are Top
  std::vector<Type> stack_;   // at least maxStack long
  size_t depth_ = 0;
  bool thisUninitialized_ = false;
  // Counts changes to the locals: a handler need be checked again only after one.
  uint32_t revision_ = 0;
};

}  // namespace thresher::verifier
