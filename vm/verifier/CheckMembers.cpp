// The instructions that use fields and methods, with the rules for constructors and for protected members.
#include <algorithm>

#include "vm/verifier/MethodChecker.h"

namespace thresher::verifier {

void MethodChecker::checkField(const Instruction& instruction) {
  const uint16_t index = instruction.index();
  requireConstant(index, file_.tagAt(index) == ConstantTag::Fieldref);
  const Type holder = types_.holderOf(index);
  if (holder.isArray()) {
    reject(
        fmt::format("Expecting reference to class in class {} at constant pool index {}", file_.name()->text(), index));
  }
  const Type type = types_.typeOfMember(index).result;
  switch (instruction.bytecode()) {
    case Bytecode::getstatic: return push(type);
    case Bytecode::putstatic: pop(type); return;
    case Bytecode::getfield: checkProtected(index, pop(holder), "data in getfield"); return push(type);
    default: break;
  }
  pop(type);
  // A constructor may set the fields that its own class declares before it calls another.
  const auto isNamed = [member = file_.member(index)](const FieldInfo& field) {
    return field.name == member.name && field.descriptor == member.descriptor;
  };
  if (top() == Type::UninitializedThis && holder == types_.self && std::ranges::any_of(file_.fields, isNamed)) {
    depth_--;
  } else {
    checkProtected(index, pop(holder), "data in putfield");
  }
}

void MethodChecker::checkInvoke(const Instruction& instruction) {
  const Bytecode bytecode = instruction.bytecode();
  const uint16_t index = instruction.index();
  checkInvokeOperands(instruction);
  const auto [parameters, result] = types_.typeOfMember(index);
  if (bytecode == Bytecode::invokeinterface) {
    const auto slots = std::ssize(parameters) + std::ranges::count_if(parameters, &Type::isWide);
    if (instruction.value() != slots + 1) reject("Inconsistent args count operand in invokeinterface");
  }

  const Symbol* name = file_.member(index).name;
  const bool constructs = name == types_.known.constructor && bytecode == Bytecode::invokespecial;
  if (name->text().starts_with('<') && !constructs) reject("Illegal call to internal method");
  const Type holder = bytecode == Bytecode::invokedynamic ? Type() : types_.holderOf(index);
  if (bytecode == Bytecode::invokespecial && !constructs) checkSpecialHolder(index, holder);

  for (size_t i = parameters.size(); i-- > 0;) pop(parameters[i]);
  if (constructs) {
    checkConstruction(index, holder);
  } else if (bytecode == Bytecode::invokespecial) {
    pop(types_.self);
  } else if (bytecode == Bytecode::invokeinterface) {
    pop(holder);
  } else if (bytecode == Bytecode::invokevirtual) {
    const Type receiver = pop(holder);
    // An array's clone is public, though old compilers name it as Object's.
    const bool clonesArray = receiver.isArray() && holder == types_.known.object && name->text() == "clone";
    if (!clonesArray) checkProtected(index, receiver, "data in invokevirtual");
  }
  if (result != Type::Top) push(result);
}

void MethodChecker::checkInvokeOperands(const Instruction& instruction) const {
  const uint16_t index = instruction.index();
  const ConstantTag tag = file_.tagAt(index);
  switch (instruction.bytecode()) {
    case Bytecode::invokevirtual: return requireConstant(index, tag == ConstantTag::Methodref);
    case Bytecode::invokeinterface:
      requireConstant(index, tag == ConstantTag::InterfaceMethodref);
      if (method_->code[bci_ + 4] != 0) reject("Fourth operand byte of invokeinterface must be zero");
      return;
    case Bytecode::invokedynamic:
      requireConstant(index, tag == ConstantTag::InvokeDynamic);
      if (readU16(&method_->code[bci_ + 3]) != 0)
        reject("Third and fourth operand bytes of invokedynamic must be zero");
      return;
    default:
      requireConstant(index, tag == ConstantTag::Methodref ||
                                 (tag == ConstantTag::InterfaceMethodref && file_.major >= version::Java8));
  }
}

// JVMS 4.9.2: this class, a superclass or a direct superinterface.
void MethodChecker::checkSpecialHolder(uint16_t index, Type holder) {
  const auto isHolder = [&](uint16_t type) { return type != 0 && types_.typeOfClass(type) == holder; };
  if (holder == types_.self || isHolder(file_.superClass) || std::ranges::any_of(file_.interfaces, isHolder)) return;
  if (!types_.isAssignable(types_.self, holder)) {
    reject("Bad invokespecial instruction: current class isn't assignable to reference class.");
  }
  if (file_.tagAt(index) == ConstantTag::InterfaceMethodref) {
    reject("Bad invokespecial instruction: interface method reference is in an indirect superinterface.");
  }
}

void MethodChecker::checkConstruction(uint16_t index, Type holder) {
  const Type receiver = popReference();
  const bool wasUninitialized = thisUninitialized_;
  if (receiver == Type::UninitializedThis) {
    const bool ofSuper = file_.superClass != 0 && holder == classAt(file_.superClass);
    if (holder != types_.self && !ofSuper) {
      reject("Bad <init> method call",
             fmt::format("Type {} is not assignable to {}", holder.describe(), types_.self.describe()));
    }
    replaceEverywhere(receiver, types_.self);
    thisUninitialized_ = false;
  } else if (receiver.isNew()) {
    // A stack map may name a `new` that has yet to be checked.
    const Type made = classAt(Instruction(method_->code, receiver.newBci()).index());
    if (made != holder) {
      reject("Call to wrong <init> method",
             fmt::format("Type {} is not assignable to {}", holder.describe(), made.describe()));
    }
    checkProtected(index, made, "<init> method");
    replaceEverywhere(receiver, made);
  } else {
    depth_++;
    reject("Bad operand type when invoking <init>",
           fmt::format("Invalid type: {} (current frame, stack[{}])", receiver.describe(), depth_ - 1));
  }
  // The constructor may throw before or after the object is initialised, so a handler must be fit for both.
  checkHandlers(wasUninitialized);
}

// JVMS 4.10.1.8.
void MethodChecker::checkProtected(uint16_t index, Type receiver, std::string_view what) {
  const Type holder = types_.holderOf(index);
  if (receiver == types_.self || holder == types_.self) return;
  if (!answer(hierarchy_.isProtectedElsewhere(holder.name(), file_.member(index)))) return;
  if (types_.isSelfOrSubclass(receiver)) return;
  reject(fmt::format("Bad access to protected {}", what),
         fmt::format("Type {} (current frame, stack[{}]) is not assignable to {}", receiver.describe(), depth_,
                     types_.self.describe()));
}

void MethodChecker::replaceEverywhere(Type old, Type replacement) {
  std::ranges::replace(std::span(stack_).first(depth_), old, replacement);
  for (Type& type : locals_) {
    if (type != old) continue;
    type = replacement;
    revision_++;
  }
}

}  // namespace thresher::verifier
