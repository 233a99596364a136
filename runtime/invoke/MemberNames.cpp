#include "runtime/invoke/MemberNames.h"

#include "runtime/reflection/Members.h"
#include "vm/linking/Linkage.h"
#include "vm/linking/Lookup.h"
#include "vm/linking/MethodHandles.h"
#include "vm/objects/Names.h"
#include "vm/objects/StringContents.h"
#include "vm/threads/Thread.h"

namespace thresher {
namespace {

// MemberName.flags, above the modifiers.
constexpr int32_t methodFlag = 0x10000, constructorFlag = 0x20000, fieldFlag = 0x40000, callerSensitiveFlag = 0x100000,
                  trustedFinalFlag = 0x200000;
constexpr int kindShift = 24;
constexpr int32_t kindMask = 0xF;
// Lookup.UNCONDITIONAL
constexpr int32_t unconditionalMode = 0x20;

RefKind kindOf(Object& memberName) {
  return static_cast<RefKind>(library::MemberName_flags.get(memberName) >> kindShift & kindMask);
}

bool isField(Object& memberName) { return (library::MemberName_flags.get(memberName) & fieldFlag) != 0; }

void fill(Object& memberName, const Class& holder, void* target, int32_t flags, RefKind kind) {
  library::MemberName_clazz.set(memberName, holder.mirror);
  library::MemberName_target.set(memberName, target);
  library::MemberName_flags.set(memberName, flags | static_cast<int32_t>(kind) << kindShift);
}

void fillMethod(Object& memberName, const Class& holder, Method& method, CallTarget::Dispatch dispatch) {
  RefKind kind = method.is(acc::Static) ? RefKind::InvokeStatic : RefKind::InvokeSpecial;
  if (dispatch != CallTarget::Dispatch::Direct)
    kind = holder.isInterface() ? RefKind::InvokeInterface : RefKind::InvokeVirtual;
  fill(memberName, holder, &method, memberFlagsOf(method), kind);
}

void fillField(Object& memberName, Field& field, bool isSetter) {
  const RefKind getter = field.is(acc::Static) ? RefKind::GetStatic : RefKind::GetField;
  const RefKind setter = field.is(acc::Static) ? RefKind::PutStatic : RefKind::PutField;
  const int32_t flags =
      (field.info->access & fieldModifiers) | fieldFlag | (field.isTrustedFinal() ? trustedFinalFlag : 0);
  fill(memberName, *field.holder, &field, flags, isSetter ? setter : getter);
}

// False, with nothing raised, if there is no such member. The library looks for many that do not exist, and then
// neither a symbol nor an exception is made.
Result<bool> tryToResolve(Thread& thread, Object& memberName, Class* caller, int32_t lookupMode) {
  Class& named = Class::ofMirror(*library::MemberName_clazz.get(memberName));
  Class& referenced = named.isArray() ? *library::Object_class : named;
  SymbolOwner symbols;
  const Symbol* name = symbols.find(toUtf8(*library::MemberName_name.get(memberName)));
  if (name == nullptr || name->text() == "<clinit>") return false;
  const std::string type = descriptorOfType(*library::MemberName_type.get(memberName));
  const Symbol* descriptor = symbols.find(type);
  const bool polymorphic = !isField(memberName) && lookupPolymorphic(referenced, name, descriptor) != nullptr;
  if (polymorphic) descriptor = symbols.intern(type);
  if (descriptor == nullptr) return false;

  // The library checks access to fields itself.
  const MemberReference reference{
      referenced, name, descriptor, caller, !isField(memberName), (lookupMode & unconditionalMode) == 0};
  const RefKind kind = kindOf(memberName);
  if (isField(memberName)) {
    if (lookupField(referenced, name, descriptor) == nullptr) return false;
    fillField(memberName, *TRY(linkField(thread, reference)), kind == RefKind::PutField || kind == RefKind::PutStatic);
    return true;
  }
  if (!polymorphic && lookupMethod(referenced, name, descriptor) == nullptr) return false;
  const CallTarget target = TRY(linkCall(thread, reference, instructionFor(kind)));
  // A method that needs an adapter has no MemberName of its own.
  if (isPolymorphic(*target.method)) return false;
  // An interface's method that is reached through a class counts as the class's.
  const bool isInherited = target.dispatch == CallTarget::Dispatch::Interface && !referenced.isInterface();
  fillMethod(memberName, isInherited ? referenced : *target.method->holder, *target.method, target.dispatch);
  return true;
}

Thrown raiseMissing(Thread& thread, Object& memberName) {
  const std::string name = toUtf8(*library::MemberName_name.get(memberName));
  if (isField(memberName)) return thread.raiseMessage(Error::NoSuchField, name);
  const Class& referenced = Class::ofMirror(*library::MemberName_clazz.get(memberName));
  const std::string descriptor = descriptorOfType(*library::MemberName_type.get(memberName));
  SymbolOwner symbols;
  return thread.raise(Error::NoSuchMethod, "'{}'",
                      externalMethodName(&referenced, symbols.intern(name), symbols.intern(descriptor)));
}

}  // namespace

int32_t memberFlagsOf(const Method& method) {
  return (method.access & methodModifiers) | (method.isConstructor() ? constructorFlag : methodFlag) |
         (method.hasHint(hint::CallerSensitive) ? callerSensitiveFlag : 0);
}

std::string descriptorOfType(Object& type) {
  if (&type.type() == library::String_class) return toUtf8(type);
  if (&type.type() == library::Class_class) return descriptorOf(Class::ofMirror(type));
  std::string text = "(";
  for (Object* parameter : library::MethodType_ptypes.get(type)->references()) text += descriptorOfType(*parameter);
  return text + ")" + descriptorOfType(*library::MethodType_rtype.get(type));
}

void initMemberName(Object& memberName, Method& method) {
  fillMethod(memberName, *method.holder, method, dispatchOf(method));
}

void initMemberName(Object& memberName, Object& reflected) {
  if (&reflected.type() == library::ReflectField_class) {
    fillField(memberName, fieldOfReflected(reflected), false);
  } else if (Method& method = methodOfReflected(reflected); !isPolymorphic(method)) {
    initMemberName(memberName, method);
  }
}

Result<Object*> resolveMemberName(Thread& thread, Object& memberName, Class* caller, int32_t lookupMode,
                                  bool speculative) {
  if (library::MemberName_target.get(memberName) != nullptr) return &memberName;
  if (library::MemberName_clazz.get(memberName) == nullptr || library::MemberName_name.get(memberName) == nullptr ||
      library::MemberName_type.get(memberName) == nullptr) {
    return thread.raise(Error::IllegalArgument, "nothing to resolve");
  }
  const Result<bool> found = tryToResolve(thread, memberName, caller, lookupMode);
  if (found.value()) return &memberName;
  if (!speculative) return found.ok() ? raiseMissing(thread, memberName) : Thrown{};
  if (!found.ok() && !thread.exception->type().isSubtypeOf(*library::LinkageError_class)) return Thrown{};
  thread.takeException();
  return nullptr;
}

Result<void> expandMemberName(Thread& thread, Object& memberName) {
  if (library::MemberName_target.get(memberName) == nullptr)
    return thread.raise(Error::IllegalArgument, "nothing to expand");
  const auto expand = [&](const Class& holder, const Symbol* name, const Symbol* descriptor) -> Result<void> {
    using namespace library;
    if (MemberName_clazz.get(memberName) == nullptr) MemberName_clazz.set(memberName, holder.mirror);
    if (MemberName_name.get(memberName) == nullptr) MemberName_name.set(memberName, TRY(stringOf(thread, name)));
    if (MemberName_type.get(memberName) == nullptr) MemberName_type.set(memberName, TRY(stringOf(thread, descriptor)));
    return {};
  };
  if (const Field* field = memberField(memberName)) return expand(*field->holder, field->name(), field->descriptor());
  const Method& method = memberMethod(memberName);
  return expand(*method.holder, method.name, method.descriptor);
}

Field* memberField(Object& memberName) {
  return isField(memberName) ? static_cast<Field*>(library::MemberName_target.get(memberName)) : nullptr;
}

bool memberDispatches(Object& memberName) {
  return kindOf(memberName) == RefKind::InvokeVirtual || kindOf(memberName) == RefKind::InvokeInterface;
}

}  // namespace thresher
