#include "vm/linking/Dispatch.h"

#include "vm/classfile/Bytecodes.h"
#include "vm/heap/Lifetime.h"
#include "vm/linking/InstructionErrors.h"
#include "vm/linking/Lookup.h"
#include "vm/loading/Constraints.h"
#include "vm/loading/Descriptions.h"
#include "vm/objects/ClassDetails.h"
#include "vm/objects/Names.h"
#include "vm/threads/Frame.h"
#include "vm/threads/Thread.h"

namespace thresher {
namespace {

// The nearest instance method of the class or its superclasses that has none of the `excluded` flags; failing that,
// the default methods. Selection succeeds if there is exactly one.
std::vector<Method*> candidates(const Class& type, const Method& resolved, uint16_t excluded) {
  for (const Class* each = &type; each != nullptr; each = each->super) {
    Method* method = each->findMethod(resolved.name, resolved.descriptor);
    if (method == nullptr || method->is(excluded)) continue;
    if (each == &type || !type.isInterface() || method->is(acc::Public)) return {method};
  }
  return defaultMethods(type, resolved.name, resolved.descriptor);
}

Thrown raiseConflict(Thread& thread, const std::vector<Method*>& defaults) {
  std::string message = "Conflicting default methods:";
  for (const Method* method : defaults)
    message += fmt::format(" {}.{}", method->holder->name->text(), method->name->text());
  return thread.raiseMessage(Error::IncompatibleClassChange, message);
}

Method* anySelection(const Class& receiver, const Method& key) {
  Method* target = rememberedSelection(receiver, key);
  return target != nullptr ? target : receiver.details->extras().moreSelections.find(key);
}

// The caller holds classLock().
void rememberSelection(Class& receiver, const Method& key, Method& target) {
  constexpr int longestChain = 6;
  auto& bucket = receiver.selections[key.selectorBucket];
  const Selection* added = receiver.lifetime->keep(Selection{&key, &target, bucket.load()});
  int length = 0;
  for (const Selection* each = added; each->key != nullptr; each = each->next) length++;
  length <= longestChain ? bucket.store(added, std::memory_order_release)
                         : receiver.details->changeExtras().moreSelections.add(*added);
}

Method* selectAndRemember(Class& receiver, Method& key) {
  if (!receiver.isSubtypeOf(*key.holder)) return nullptr;
  const std::vector<Method*> found = candidates(receiver, key, acc::Static | acc::Private);
  if (found.size() != 1) return nullptr;
  Method* target = found.front();
  if (!target->is(acc::Public) || constrainLoaders(*key.holder->loader, *target->holder->loader, key.descriptor)) {
    return nullptr;
  }
  const std::scoped_lock guard(classLock());
  if (anySelection(receiver, key) == nullptr) rememberSelection(receiver, key, *target);
  return target;
}

bool isAtInvokevirtual(Thread& thread) {
  bool is = false;
  walkFrames(thread.topFrame, [&](Method& caller, int32_t bci) {
    is = bci >= 0 && Instruction(caller.info->code, bci).bytecode() == Bytecode::invokevirtual;
    return false;
  });
  return is;
}

// Where selectAndRemember gave nothing. Only invokevirtual may run a method that is not public (JVMS 6.5), so that
// cannot be remembered.
Result<Method*> selectOrRaise(Thread& thread, Class& receiver, Method& key) {
  if (!receiver.isSubtypeOf(*key.holder)) return raiseNotImplemented(thread, receiver, *key.holder);
  const std::vector<Method*> found = candidates(receiver, key, acc::Static | acc::Private);
  if (found.empty()) return raiseAbstractMethod(thread, receiver, key);
  if (found.size() > 1) return raiseConflict(thread, found);
  const Class& holder = *found.front()->holder;
  if (!found.front()->is(acc::Public) && !isAtInvokevirtual(thread))
    return thread.raise(Error::IllegalAccess, "'{}'", externalMethodName(&receiver, key.name, key.descriptor));
  const auto disputed = constrainLoaders(*key.holder->loader, *holder.loader, key.descriptor);
  if (!disputed) return found.front();
  return thread.raise(Error::Linkage,
                      "loader constraint violation in interface itable initialization for class {}: when selecting "
                      "method '{}' the class loader {} for super interface {}, and the class loader {} of the selected "
                      "method's {}, {} have different Class objects for the type {} used in the signature ({})",
                      receiver.externalName(), key.externalName(), describeLoader(*key.holder->loader),
                      key.holder->externalName(), describeLoader(*holder.loader), describeKind(holder),
                      holder.externalName(), withDots(*disputed), describePlacesWithParents(*key.holder, holder));
}

bool needsInterfaceSelection(const Method& method) { return method.holder->isInterface() && !method.is(acc::Private); }

}  // namespace

Result<Method*> selectInterfaceMethod(Thread& thread, Class& receiver, Method& key) {
  if (Method* target = anySelection(receiver, key)) return target;
  if (Method* target = selectAndRemember(receiver, key)) return target;
  return selectOrRaise(thread, receiver, key);
}

Result<Method*> selectMethod(Thread& thread, Class& receiver, Method& resolved) {
  if (resolved.vtableIndex != Method::noVtableIndex) return receiver.vtable()[resolved.vtableIndex];
  return needsInterfaceSelection(resolved) ? selectInterfaceMethod(thread, receiver, resolved) : &resolved;
}

Result<Method*> selectSpecialMethod(Thread& thread, Class& start, Method& resolved) {
  const std::vector<Method*> found = candidates(start, resolved, acc::Static);
  if (found.size() > 1) return raiseConflict(thread, found);
  if (found.empty() || found.front()->is(acc::Abstract)) {
    return thread.raise(Error::AbstractMethod, "'{}'", externalMethodName(&start, resolved.name, resolved.descriptor));
  }
  return found.front();
}

Method* peekSelection(Class& receiver, Method& resolved) {
  if (receiver.isInterface() || !receiver.isSubtypeOf(*resolved.holder)) return nullptr;
  if (resolved.vtableIndex != Method::noVtableIndex) return receiver.vtable()[resolved.vtableIndex];
  if (!needsInterfaceSelection(resolved)) return &resolved;
  Method* target = anySelection(receiver, resolved);
  return target != nullptr ? target : selectAndRemember(receiver, resolved);
}

}  // namespace thresher
