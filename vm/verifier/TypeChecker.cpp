// A method's tables, and the flow of control through it (JVMS 4.10.1.6).
#include "vm/verifier/TypeChecker.h"

#include <algorithm>

#include "vm/classfile/CodeAttributes.h"
#include "vm/classfile/Descriptor.h"
#include "vm/verifier/MethodChecker.h"

namespace thresher {

std::optional<Rejection> checkTypes(const ClassFile& file, const Symbol* name, Hierarchy& hierarchy) {
  try {
    verifier::MethodChecker checker(file, name, hierarchy);
    for (const MethodInfo& method : file.methods) {
      if (!method.code.empty()) checker.check(method);
    }
  } catch (Rejection& rejection) {
    return std::move(rejection);
  }
  return std::nullopt;
}

namespace verifier {

void MethodChecker::check(const MethodInfo& method) {
  method_ = &method;
  enter();
  findInstructions();
  prepareHandlers();
  checkLocalVariableRanges();
  if (!map_.decode(method, locals_, positions_)) {
    reject("StackMapTable error: bad offset", "Invalid stackmap specification.");
  }
  checkCode();
}

// The frame on entry. The parser has seen that the arguments fit.
void MethodChecker::enter() {
  bci_ = 0;
  depth_ = 0;
  revision_ = 1;
  if (stack_.size() < method_->maxStack) stack_.resize(method_->maxStack);
  locals_.clear();
  thisUninitialized_ = method_->name == types_.known.constructor && types_.self != types_.known.object;
  if ((method_->access & acc::Static) == 0)
    locals_.push_back(thisUninitialized_ ? Type::UninitializedThis : types_.self);
  const std::string_view result = forEachParameter(method_->descriptor->text(), [this](std::string_view descriptor) {
    const Type type = types_.typeOf(descriptor);
    locals_.push_back(type);
    if (type.isWide()) locals_.push_back(type.secondHalf());
  });
  result_ = result == "V" ? Type::Top : types_.typeOf(result);
}

void MethodChecker::findInstructions() {
  const Bytes code = method_->code;
  positions_.assign(code.size(), {});
  while (bci_ < code.size()) {
    const uint32_t length = Instruction::checkedLength(code, bci_);
    if (length == 0) reject("Bad instruction");
    positions_[bci_].startsInstruction = true;
    positions_[bci_].isNew = static_cast<Bytecode>(code[bci_]) == Bytecode::new_;
    bci_ += length;
  }
  bci_ = 0;
}

void MethodChecker::prepareHandlers() {
  handlers_.clear();
  for (const ExceptionHandler& entry : method_->handlers) {
    if (!isInstruction(entry.start)) rejectFormat("exception table start_pc", entry.start);
    if (!isInstruction(entry.end) && entry.end != positions_.size()) rejectFormat("exception table end_pc", entry.end);
    if (!isInstruction(entry.handler)) rejectFormat("exception table handler_pc", entry.handler);
    const Type throwable = types_.known.throwable;
    const Type caught = entry.catchType == 0 ? throwable : classAt(entry.catchType);
    if (!types_.isAssignable(caught, throwable)) {
      bci_ = entry.handler;
      reject(fmt::format("Catch type is not a subclass of Throwable in exception handler {}", entry.handler),
             fmt::format("Type {} (constant pool {}) is not assignable to {}", caught.describe(), entry.catchType,
                         throwable.describe()));
    }
    positions_[entry.start].startsTry = true;
    handlers_.push_back({entry, caught, 0});
  }
}

void MethodChecker::checkLocalVariableRanges() const {
  forEachLocalVariable(file_, *method_, [this](const LocalVariable& variable) {
    const size_t end = size_t{variable.start} + variable.length;
    if (!isInstruction(variable.start)) rejectFormat("local variable table start_pc", variable.start);
    if (!isInstruction(end) && end != positions_.size()) rejectFormat("local variable table length", variable.length);
  });
}

void MethodChecker::checkCode() {
  const Bytes code = method_->code;
  bool reachable = true;
  uint32_t handlersRevision = revision_;
  while (bci_ < code.size()) {
    const Position position = positions_[bci_];
    if (const StackMap::Frame* frame = map_.at(position)) {
      if (reachable) checkTransfer(Transfer::FallThrough, bci_, stack(), thisUninitialized_);
      adopt(*frame);
    } else if (!reachable) {
      reject("Expecting a stack map frame", "Expected stackmap frame at this location.");
    }
    if (position.startsTry || handlersRevision != revision_) checkHandlers(thisUninitialized_);
    handlersRevision = revision_;

    const Instruction instruction(code, bci_);
    checkInstruction(instruction);
    instruction.forEachTarget([this](uint32_t target) { checkBranch(target); });
    reachable = instruction.fallsThrough();
    bci_ = instruction.next();
  }
  if (reachable) reject("Control flow falls through code end");
}

void MethodChecker::checkHandlers(bool thisUninitialized) {
  for (Handler& handler : handlers_) {
    if (bci_ < handler.entry.start || bci_ >= handler.entry.end || handler.checkedRevision == revision_) continue;
    checkTransfer(Transfer::Exception, handler.entry.handler, {&handler.caught, 1}, thisUninitialized);
    handler.checkedRevision = revision_;
  }
}

void MethodChecker::checkBranch(uint32_t target) {
  checkTransfer(Transfer::Branch, target, stack(), thisUninitialized_);
}

// JVMS 4.10.1.4, frameIsAssignable.
void MethodChecker::checkTransfer(Transfer transfer, uint32_t target, std::span<const Type> stack,
                                  bool thisUninitialized) {
  const StackMap::Frame* frame = target < positions_.size() ? map_.at(positions_[target]) : nullptr;
  if (frame == nullptr) {
    reject(fmt::format("Expecting a stackmap frame at branch target {}", static_cast<int32_t>(target)),
           "Expected stackmap frame at this location.");
  }
  if (stack.size() != frame->stackSize) {
    rejectTransfer(transfer, target, "Current frame's stack size doesn't match stackmap.");
  }
  const auto compare = [&](const char* part, size_t index, Type found, Type wanted) {
    if (types_.isAssignable(found, wanted)) [[likely]]
      return;
    rejectTransfer(transfer, target,
                   fmt::format("Type {0} (current frame, {1}[{2}]) is not assignable to {3} (stack map, {1}[{2}])",
                               found.describe(), part, index, wanted.describe()));
  };
  map_.forEachLocal(*frame, [&](size_t index, Type wanted) { compare("locals", index, local(index), wanted); });
  const std::span<const Type> wanted = map_.stackOf(*frame);
  for (size_t index = 0; index < stack.size(); index++) compare("stack", index, stack[index], wanted[index]);
  if (thisUninitialized && !frame->thisUninitialized) {
    rejectTransfer(transfer, target, "Current frame's flags are not assignable to stack map frame's.");
  }
}

void MethodChecker::adopt(const StackMap::Frame& frame) {
  locals_.resize(frame.localCount);
  map_.forEachLocal(frame, [this](size_t index, Type type) { locals_[index] = type; });
  std::ranges::copy(map_.stackOf(frame), stack_.begin());
  depth_ = frame.stackSize;
  thisUninitialized_ = frame.thisUninitialized;
  revision_++;
}

}  // namespace verifier
}  // namespace thresher
