#include "vm/linking/Linkage.h"

#include <algorithm>

#include "vm/linking/Dispatch.h"
#include "vm/linking/Initialization.h"
#include "vm/linking/Lookup.h"
#include "vm/linking/MemberAccess.h"
#include "vm/linking/MethodHandles.h"
#include "vm/loading/Access.h"
#include "vm/loading/Constraints.h"
#include "vm/loading/Descriptions.h"
#include "vm/loading/Loading.h"
#include "vm/objects/Names.h"
#include "vm/objects/Release.h"
#include "vm/threads/Thread.h"

namespace thresher {
namespace {

std::string describeMethod(const MemberReference& reference) {
  return externalMethodName(&reference.referenced, reference.name, reference.descriptor);
}

std::string_view describeAccess(uint16_t access) {
  if ((access & acc::Private) != 0) return "private ";
  return (access & acc::Protected) != 0 ? "protected " : "";
}

Result<bool> isAccessible(Thread& thread, const MemberReference& reference, Class& holder, uint16_t access) {
  if (reference.from == nullptr || !reference.checksAccess) return true;
  return canAccessMember(thread, *reference.from, reference.referenced, holder, access);
}

Result<std::string> explainNests(Thread& thread, Class& from, Class& holder, uint16_t access) {
  if ((access & acc::Private) == 0) return std::string();
  const std::string ofHolder = TRY(explainNest(thread, holder));
  return ofHolder + TRY(explainNest(thread, from));
}

std::optional<std::string_view> disputedType(const MemberReference& reference, const Class& holder) {
  if (reference.from == nullptr || !reference.checksLoaders) return std::nullopt;
  return constrainLoaders(*reference.from->loader, *holder.loader, reference.descriptor);
}

Result<void> checkMethodAccess(Thread& thread, const MemberReference& reference, const Method& method) {
  // An array's clone is public (JLS 10.7).
  if (reference.referenced.isArray() && method.name->text() == "clone") return {};
  if (TRY(isAccessible(thread, reference, *method.holder, method.access))) return {};
  return thread.raise(Error::IllegalAccess, "class {} tried to access {}{}method '{}' ({}){}",
                      reference.from->externalName(), method.is(acc::Abstract) ? "abstract " : "",
                      describeAccess(method.access), method.externalName(),
                      describePlaces(*reference.from, *method.holder),
                      TRY(explainNests(thread, *reference.from, *method.holder, method.access)));
}

Result<void> checkLoaders(Thread& thread, const MemberReference& reference, const Method& method) {
  const Class& holder = *method.holder;
  const auto disputed = disputedType(reference, holder);
  if (!disputed) return {};
  return thread.raise(Error::Linkage,
                      "loader constraint violation: when resolving {}method '{}' the class loader {} of the current "
                      "class, {}, and the class loader {} for the method's defining class, {}, have different Class "
                      "objects for the type {} used in the signature ({})",
                      reference.referenced.isInterface() ? "interface " : "", describeMethod(reference),
                      describeLoader(*reference.from->loader), reference.from->name->text(),
                      describeLoader(*holder.loader), holder.name->text(), *disputed,
                      describePlacesWithParents(*reference.from, holder));
}

Result<Method*> resolveMethod(Thread& thread, const MemberReference& reference) {
  if (Method* declaration = lookupPolymorphic(reference.referenced, reference.name, reference.descriptor)) {
    TRY(checkMethodAccess(thread, reference, *declaration));
    Method* primitive = linkerPrimitive(*declaration, reference.descriptor);
    return primitive != nullptr ? primitive : declaration;
  }
  Method* method = lookupMethod(reference.referenced, reference.name, reference.descriptor);
  if (method == nullptr) return thread.raise(Error::NoSuchMethod, "'{}'", describeMethod(reference));
  TRY(checkMethodAccess(thread, reference, *method));
  TRY(checkLoaders(thread, reference, *method));
  return method;
}

Result<void> checkStaticness(Thread& thread, const Method& method, Bytecode invoke) {
  if (method.is(acc::Static) == (invoke == Bytecode::invokestatic)) return {};
  std::string_view expectation = "Expected instance not static";
  if (invoke == Bytecode::invokestatic) expectation = "Expected static";
  if (invoke == Bytecode::invokevirtual) expectation = "Expecting non-static";
  return thread.raise(Error::IncompatibleClassChange, "{} method '{}'", expectation, method.externalName());
}

// JVMS 6.5, invokespecial.
Result<CallTarget> linkSpecial(Thread& thread, const MemberReference& reference, Method& method) {
  Class& referenced = reference.referenced;
  if (method.isConstructor()) {
    if (method.holder == &referenced) return CallTarget{&method};
    return thread.raise(Error::NoSuchMethod, "{}: method '{}' not found", referenced.externalName(),
                        externalMethodName(nullptr, method.name, method.descriptor));
  }
  if (method.linker != Linker::None || isPolymorphic(method)) return CallTarget{&method};

  Class* from = reference.from != nullptr && !isReflectionAccessor(*reference.from) ? reference.from : nullptr;
  Class* start = &referenced;
  if (from != nullptr && from != &referenced) {
    if (!referenced.isInterface()) {
      if (from->isSubtypeOf(referenced)) start = from->super;
    } else if (std::ranges::find(from->interfaces, &referenced) == from->interfaces.end()) {
      return thread.raise(Error::IncompatibleClassChange,
                          "Interface method reference: '{}', is in an indirect superinterface of {}",
                          describeMethod(reference), from->externalName());
    }
  }
  Method* selected = TRY(selectSpecialMethod(thread, *start, method));
  // It need not override the resolved one, and then nothing has constrained its loader.
  if (selected != &method) TRY(checkLoaders(thread, reference, *selected));
  // The verifier lets any object pass for an interface.
  return CallTarget{.method = selected, .receiverMustBe = from != nullptr && from->isInterface() ? from : nullptr};
}

}  // namespace

Result<Field*> linkField(Thread& thread, const MemberReference& reference) {
  Field* field = lookupField(reference.referenced, reference.name, reference.descriptor);
  if (field == nullptr) {
    if (!currentRelease().describesMissingField) return thread.raiseMessage(Error::NoSuchField, reference.name->text());
    return thread.raise(Error::NoSuchField, "Class {} does not have member field '{} {}'",
                        reference.referenced.externalName(), externalTypeName(reference.descriptor->text()),
                        reference.name->text());
  }
  Class& holder = *field->holder;
  if (!TRY(isAccessible(thread, reference, holder, field->info->access))) {
    return thread.raise(Error::IllegalAccess, "class {} tried to access {}field {}.{} ({}){}",
                        reference.from->externalName(), describeAccess(field->info->access), holder.externalName(),
                        reference.name->text(), describePlaces(*reference.from, holder),
                        TRY(explainNests(thread, *reference.from, holder, field->info->access)));
  }
  if (const auto disputed = disputedType(reference, holder)) {
    return thread.raise(
        Error::Linkage,
        "loader constraint violation: when resolving field \"{0}\" of type {1}, the class loader {2} of "
        "the current class, {3}, and the class loader {4} for the field's defining {5}, {6}, have "
        "different Class objects for type {1} ({7})",
        reference.name->text(), withDots(*disputed), describeLoader(*reference.from->loader),
        reference.from->externalName(), describeLoader(*holder.loader), describeKind(holder), holder.externalName(),
        describePlacesWithParents(*reference.from, holder));
  }
  return field;
}

CallTarget::Dispatch dispatchOf(const Method& method) {
  if (method.is(acc::Static | acc::Private | acc::Final) || method.isConstructor() || method.holder->is(acc::Final)) {
    return CallTarget::Dispatch::Direct;
  }
  return method.holder->isInterface() ? CallTarget::Dispatch::Interface : CallTarget::Dispatch::Virtual;
}

Result<CallTarget> linkCall(Thread& thread, const MemberReference& reference, Bytecode invoke) {
  Class& referenced = reference.referenced;
  if (invoke == Bytecode::invokevirtual && referenced.isInterface()) {
    return thread.raise(Error::IncompatibleClassChange, "Found interface {}, but class was expected",
                        referenced.externalName());
  }
  if (invoke == Bytecode::invokeinterface && !referenced.isInterface()) {
    return thread.raise(Error::IncompatibleClassChange, "Found class {}, but interface was expected",
                        referenced.externalName());
  }
  Method& method = *TRY(resolveMethod(thread, reference));
  TRY(checkStaticness(thread, method, invoke));
  // No engine is handed code that has not been verified.
  TRY(linkClass(thread, *method.holder));
  if (invoke == Bytecode::invokespecial) return linkSpecial(thread, reference, method);
  return targetOf(method, referenced, invoke);
}

CallTarget targetOf(Method& method, Class& referenced, Bytecode invoke) {
  CallTarget target{.method = &method, .dispatch = dispatchOf(method)};
  const bool selectionProvesIt = target.dispatch == CallTarget::Dispatch::Interface && method.holder == &referenced;
  if (invoke == Bytecode::invokeinterface && !selectionProvesIt) target.receiverMustBe = &referenced;
  return target;
}

}  // namespace thresher
