// The intrinsics of Class and of reflection.
#include "shark/intrinsics/Intrinsics.h"
#include "vm/objects/Class.h"

namespace thresher::shark::intrinsics {
namespace {

// The class that a java.lang.Class stands for, or None if that object is not a constant.
Ref constantClass(GuardedBuilder& b, const Node* mirror) {
  return mirror->op == Op::Known ? b.oracle.classBehind(mirror->known) : Ref::None;
}

// The Class* behind a java.lang.Class, the holder of the called method.
Node* classBehind(GuardedBuilder& b, const IntrinsicCall& call, Node* mirror) {
  if (const Ref type = constantClass(b, mirror); type != Ref::None) return b.graph.known(type);
  return b.loadAddress(
      Builder::field(mirror, call.callee.holder, library::Class_type.offset, BasicType::Reference, Alias::Immutable));
}

Node* receiverClass(GuardedBuilder& b, const IntrinsicCall& call) { return classBehind(b, call, call.arguments[0]); }

int64_t isSubtype(const Class* type, const Class* super) { return type->isSubtypeOf(*super) ? 1 : 0; }

Object* superclassOf(const Class* type) {
  return type->isInterface() || type->super == nullptr ? nullptr : type->super->mirror;
}

Place classField(GuardedBuilder& b, const IntrinsicCall& call, size_t offset, BasicType stored) {
  return Builder::raw(receiverClass(b, call), offset, stored, Alias::Immutable);
}

}  // namespace

Replacement cast(GuardedBuilder& b, const IntrinsicCall& call) {
  const Ref type = constantClass(b, call.arguments[0]);
  if (type == Ref::None || !b.maySpeculate()) return std::nullopt;
  b.guard(b.isInstance(call.arguments[1], b.graph.known(type), true), Profile::SpeculationFailed);
  return call.arguments[1];
}

Replacement getComponentType(GuardedBuilder& b, const IntrinsicCall& call) {
  const Ref type = constantClass(b, call.arguments[0]);
  if (type == Ref::None || !b.oracle.classFacts(type).isArray) return std::nullopt;
  return b.mirrorOf(b.oracle.componentOf(type));
}

Replacement isArray(GuardedBuilder& b, const IntrinsicCall& call) {
  if (const Ref type = constantClass(b, call.arguments[0]); type != Ref::None)
    return b.intConstant(b.oracle.classFacts(type).isArray ? 1 : 0);
  return b.asInt(!b.isNull(b.loadAddress(classField(b, call, offsetof(Class, component), BasicType::Reference))));
}

Replacement isAssignableFrom(GuardedBuilder& b, const IntrinsicCall& call) {
  const Ref super = constantClass(b, call.arguments[0]);
  const Ref type = super == Ref::None ? Ref::None : constantClass(b, call.arguments[1]);
  if (type != Ref::None) return b.intConstant(b.oracle.isSubtype(type, super) ? 1 : 0);
  if (!b.maySpeculate()) return std::nullopt;
  b.guard(!b.isNull(call.arguments[1]), Profile::SpeculationFailed);
  b.declare(call.arguments[1], call.callee.holder);
  const Arguments classes{classBehind(b, call, call.arguments[1]), receiverClass(b, call)};
  auto [same, different] = b.branch(b.equal(classes[0], classes[1]), -1);
  PendingPaths results;
  b.path = std::move(same);
  results.take(b, {b.intConstant(1)});
  b.path = std::move(different);
  const Ref function = b.oracle.function("isSubtype", reinterpret_cast<void*>(isSubtype));
  Node* result = b.convert(b.callFunction(Op::CallPure, function, classes, Type::Long), BasicType::Int);
  results.take(b, {result});
  return results.paths.empty() ? result : b.merge(std::move(results.paths), results.values)[0];
}

Replacement getSuperclass(GuardedBuilder& b, const IntrinsicCall& call) {
  const Ref function = b.oracle.function("superclassOf", reinterpret_cast<void*>(superclassOf));
  return b.callFunction(Op::CallPure, function, {receiverClass(b, call)}, Type::Reference);
}

Replacement getModifiers(GuardedBuilder& b, const IntrinsicCall& call) {
  return b.load(classField(b, call, offsetof(Class, modifiers), BasicType::Char));
}

Replacement isHidden(GuardedBuilder& b, const IntrinsicCall& call) {
  return b.load(classField(b, call, offsetof(Class, isHidden), BasicType::Boolean));
}

Replacement isInstance(GuardedBuilder& b, const IntrinsicCall& call) {
  return b.asInt(b.isInstance(call.arguments[1], receiverClass(b, call), false));
}

Replacement isInterface(GuardedBuilder& b, const IntrinsicCall& call) {
  if (const Ref type = constantClass(b, call.arguments[0]); type != Ref::None)
    return b.intConstant(b.oracle.classFacts(type).isInterface ? 1 : 0);
  Node* access = b.load(classField(b, call, offsetof(Class, access), BasicType::Char));
  return b.asInt(!b.equal(b.operation(Op::And, access, b.intConstant(acc::Interface)), b.intConstant(0)));
}

Replacement isPrimitive(GuardedBuilder& b, const IntrinsicCall& call) {
  if (const Ref type = constantClass(b, call.arguments[0]); type != Ref::None)
    return b.intConstant(b.oracle.classFacts(type).isPrimitive ? 1 : 0);
  Node* basicType = b.load(classField(b, call, offsetof(Class, basicType), BasicType::Byte));
  return b.asInt(!b.equal(basicType, b.intConstant(static_cast<int32_t>(BasicType::Reference))));
}

Replacement newArray(GuardedBuilder& b, const IntrinsicCall& call) {
  const Ref component = constantClass(b, call.arguments[0]);
  const Ref type = component == Ref::None ? Ref::None : b.oracle.arrayOf(component);
  if (type == Ref::None || !b.maySpeculate()) return std::nullopt;
  b.guard(!b.less(call.arguments[1], b.intConstant(0)), Profile::SpeculationFailed);
  return b.newArray(b.graph.known(type), call.arguments[1]);
}

Replacement getCallerClass(GuardedBuilder& b, const IntrinsicCall& /*call*/) {
  if (!b.current->method.hasHint(hint::CallerSensitive) || b.current->caller == nullptr) return std::nullopt;
  const MethodFacts& caller = b.current->caller->method;
  // Reflection and method handles only pass a call on, so the stack walk must find the real caller.
  if (caller.hasHint(hint::LambdaForm) || caller.className.find("/reflect/") != std::string_view::npos)
    return std::nullopt;
  return b.mirrorOf(caller.holder);
}

}  // namespace thresher::shark::intrinsics
