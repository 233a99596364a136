// What each instruction needs of the frame and does to it (JVMS 4.10.1.9). Most need only their row of Bytecodes.def.
#include <algorithm>
#include <array>
#include <utility>

#include "vm/classfile/BasicType.h"
#include "vm/verifier/MethodChecker.h"

namespace thresher::verifier {
namespace {

size_t dimensionsOf(Type type) { return type.name()->text().find_first_not_of('['); }

}  // namespace

void MethodChecker::checkInstruction(const Instruction& instruction) {
  const Bytecode bytecode = instruction.bytecode();
  const BytecodeInfo& info = infoOf(bytecode);
  switch (bytecode) {
    case Bytecode::aconst_null: return push(Type::Null);
    case Bytecode::ldc:
    case Bytecode::ldc2_w: return checkConstant(instruction);

    case Bytecode::iload... Bytecode::aload: return push(load(instruction.index(), info.pushes[0]));
    case Bytecode::istore... Bytecode::astore: return store(instruction.index(), popAny(info.pops[0]));
    case Bytecode::iinc: load(instruction.index(), 'I'); return;

    case Bytecode::iaload... Bytecode::saload: {
      const char element = elementLetterOf(bytecode);
      pop(Type::Int);
      const Type array = popArray(bytecode, element);
      if (element != 'L') return push(Type::of(element));
      return push(array == Type::Null ? array : types_.componentOf(array));
    }
    case Bytecode::iastore... Bytecode::sastore: {
      const char element = elementLetterOf(bytecode);
      pop(element == 'L' ? types_.known.object : Type::of(element));
      pop(Type::Int);
      popArray(bytecode, element);
      return;
    }
    case Bytecode::arraylength: popArray(bytecode, '\0'); return push(Type::Int);

    case Bytecode::pop... Bytecode::swap: return shuffle(info);
    case Bytecode::tableswitch:
    case Bytecode::lookupswitch: checkSwitch(instruction); return applyEffect(info);
    case Bytecode::jsr:
    case Bytecode::ret: reject(fmt::format("Bad instruction: {:x}", method_->code[bci_]));
    case Bytecode::ireturn... Bytecode::return_: return checkReturn(info);
    case Bytecode::athrow: pop(types_.known.throwable); return;

    case Bytecode::getstatic... Bytecode::putfield: return checkField(instruction);
    case Bytecode::invokevirtual... Bytecode::invokedynamic: return checkInvoke(instruction);

    case Bytecode::new_: return checkNew(instruction);
    case Bytecode::newarray:
    case Bytecode::anewarray:
    case Bytecode::multianewarray: return checkNewArray(instruction);
    case Bytecode::checkcast:
    case Bytecode::instanceof: {
      const Type type = classAt(instruction.index());
      pop(types_.known.object);
      return push(bytecode == Bytecode::checkcast ? type : Type::Int);
    }
    default: return applyEffect(info);
  }
}

void MethodChecker::applyEffect(const BytecodeInfo& info) {
  for (size_t i = info.pops.size(); i-- > 0;) popAny(info.pops[i]);
  if (!info.pushes.empty()) push(Type::of(info.pushes[0]));
}

// Whatever the form, it moves slots in at most two groups, and is legal if neither starts inside a long or a double.
void MethodChecker::shuffle(const BytecodeInfo& info) {
  const size_t taken = info.pops.size();
  const size_t given = info.pushes.size();
  const size_t upperGroup = given == 0 ? taken : std::max<size_t>(given - taken, 1);
  std::array<Type, 4> slots;
  for (size_t count = 1; count <= taken; count++) {
    const Type type = top();
    if (type == Type::Top || (type.isHalf() && (count == upperGroup || count == taken))) {
      rejectOperand("category1 type");
    }
    slots[taken - count] = type;
    depth_--;
  }
  if (depth_ + given > method_->maxStack) reject("Operand stack overflow", "Exceeded max stack size.");
  for (const char digit : info.pushes) stack_[depth_++] = slots[digit - '1'];
}

// A store may leave half of a long or a double behind, so a load tests both.
Type MethodChecker::load(uint16_t index, char letter) {
  const Type found = local(index);
  const Type primitive = Type::of(letter);
  const size_t last = index + (primitive.isWide() ? 1 : 0);
  const bool intact = last == index || local(last) == primitive.secondHalf();
  if (letter == 'L' ? found.isReference() : found == primitive && intact) [[likely]]
    return found;
  if (last >= method_->maxLocals) {
    reject(last == index ? "Local variable table overflow" : "get long/double overflows locals",
           fmt::format("Local index {} is invalid", index));
  }
  reject("Bad local variable type", fmt::format("Type {} (current frame, locals[{}]) is not assignable to {}",
                                                (found == primitive ? Type(Type::Top) : found).describe(), index,
                                                letter == 'L' ? "reference type" : primitive.describe()));
}

void MethodChecker::store(uint16_t index, Type type) {
  const size_t end = size_t{index} + (type.isWide() ? 2 : 1);
  if (end > method_->maxLocals) {
    reject("Local variable table overflow", fmt::format("Local index {} is invalid", index));
  }
  if (end > locals_.size()) locals_.resize(end);
  locals_[index] = type;
  if (type.isWide()) locals_[end - 1] = type.secondHalf();
  revision_++;
}

// An `element` of zero allows any.
Type MethodChecker::popArray(Bytecode access, char element) {
  const Type array = popReference();
  if (array == Type::Null) return array;
  if (array.isArray()) {
    const char found = array.component().front();
    if (element == '\0' || element == (found == '[' ? 'L' : found == 'Z' ? 'B' : found)) return array;
  }
  depth_++;
  reject(fmt::format("Bad type on operand stack in {}", infoOf(access).name),
         fmt::format("Invalid type: {} (current frame, stack[{}])", array.describe(), depth_ - 1));
}

void MethodChecker::checkSwitch(const Instruction& instruction) const {
  if (file_.major < version::Java7) {
    for (size_t at = bci_ + 1; at % 4 != 0; at++) {
      if (method_->code[at] != 0) reject("Nonzero padding byte in lookupswitch or tableswitch");
    }
  }
  for (uint32_t which = 1; which < instruction.caseCount(); which++) {
    if (instruction.caseKey(which - 1) >= instruction.caseKey(which)) reject("Bad lookupswitch instruction");
  }
}

void MethodChecker::checkReturn(const BytecodeInfo& info) {
  if (info.pops.empty()) {
    if (result_ != Type::Top) reject("Method expects a return value");
    if (thisUninitialized_ && method_->name == types_.known.constructor) {
      reject("Constructor must call super() or this() before return");
    }
    return;
  }
  const size_t depth = depth_;
  const Type found = popAny(info.pops[0]);
  if (result_ != Type::Top && types_.isAssignable(found, result_)) return;
  const size_t index = std::exchange(depth_, depth);
  if (result_ == Type::Top) reject("Method does not expect a return value");
  reject("Bad return type",
         fmt::format("Type {} (current frame, stack[{}]) is not assignable to {} (from method signature)",
                     found.describe(), index, result_.describe()));
}

void MethodChecker::checkConstant(const Instruction& instruction) {
  const uint16_t index = instruction.index();
  Type type;
  switch (file_.tagAt(index)) {
    case ConstantTag::Integer: type = Type::Int; break;
    case ConstantTag::Float: type = Type::Float; break;
    case ConstantTag::Long: type = Type::Long; break;
    case ConstantTag::Double: type = Type::Double; break;
    case ConstantTag::String: type = types_.known.string; break;
    case ConstantTag::Class: type = types_.known.type; break;
    case ConstantTag::MethodHandle: type = types_.known.methodHandle; break;
    case ConstantTag::MethodType: type = types_.known.methodType; break;
    case ConstantTag::Dynamic: type = types_.typeOfMember(index).result; break;
    default: break;
  }
  const bool rightWidth = type.isWide() == (instruction.bytecode() == Bytecode::ldc2_w);
  if (!rightWidth && file_.tagAt(index) == ConstantTag::Dynamic) reject("Invalid type in ldc");
  requireConstant(index, type != Type::Top && rightWidth);
  push(type);
}

void MethodChecker::checkNew(const Instruction& instruction) {
  if (classAt(instruction.index()).isArray()) reject("Illegal new instruction");
  // What an earlier run of this instruction made must not be initialised along with what this one makes.
  const Type made = Type::uninitialized(bci_);
  if (std::ranges::find(stack(), made) != stack().end()) reject("Uninitialized object exists at its own new");
  replaceEverywhere(made, Type::Top);
  push(made);
}

void MethodChecker::checkNewArray(const Instruction& instruction) {
  int32_t counts = 1;
  Type type;
  if (instruction.bytecode() == Bytecode::newarray) {
    const auto element = static_cast<BasicType>(instruction.value());
    if (element < BasicType::Boolean || element > BasicType::Long) reject("Illegal newarray instruction");
    type = types_.named(std::string{'[', descriptorLetter(element)});
  } else if (instruction.bytecode() == Bytecode::anewarray) {
    const Type component = classAt(instruction.index());
    if (dimensionsOf(component) >= maxArrayDimensions) {
      reject("Illegal anewarray instruction, array has more than 255 dimensions");
    }
    type = types_.arrayOf(component);
  } else {
    type = classAt(instruction.index());
    counts = instruction.value();
    if (!type.isArray()) {
      reject(fmt::format("Illegal constant pool index {} in multianewarray instruction", instruction.index()));
    }
    if (counts == 0 || static_cast<size_t>(counts) > dimensionsOf(type)) {
      reject(fmt::format("Illegal dimension in multianewarray instruction: {}", counts));
    }
  }
  for (; counts > 0; counts--) pop(Type::Int);
  push(type);
}

Type MethodChecker::classAt(uint16_t index) const {
  requireConstant(index, file_.tagAt(index) == ConstantTag::Class);
  return types_.typeOfClass(index);
}

void MethodChecker::requireConstant(uint16_t index, bool hasRightTag) const {
  if (hasRightTag) [[likely]]
    return;
  const bool inRange = index > 0 && index < file_.constants.size();
  std::string name(file_.name()->text());
  std::ranges::replace(name, '/', '.');
  reject(fmt::format("Illegal {} {} in class {}", inRange ? "type at constant pool entry" : "constant pool index",
                     index, name),
         fmt::format("Constant pool index {} is invalid", index));
}

}  // namespace thresher::verifier
