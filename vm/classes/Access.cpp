#include "vm/classes/Access.h"

#include <algorithm>

#include "vm/classes/Bookkeeping.h"
#include "vm/classes/Loader.h"
#include "vm/classes/Names.h"
#include "vm/code/Call.h"
#include "vm/library/Values.h"
#include "vm/linking/Resolution.h"
#include "vm/threads/Monitors.h"
#include "vm/threads/Thread.h"

namespace thresher {
namespace {

// These two need classLock().
bool reads(const Module& from, const Module& target) {
  return !from.isNamed() || &target == &javaBase() || (from.readsAllUnnamed && !target.isNamed()) ||
         from.reads.contains(target.identity);
}

bool isExportedTo(const Package& package, const Module& from) {
  return !package.module->isNamed() || package.module->isOpen || package.exportedToAll ||
         (package.exportedToUnnamed && !from.isNamed()) || package.exportedTo.contains(from.identity);
}

std::string describe(const Module& module) {
  if (module.isNamed()) return "module " + module.name;
  return fmt::format("unnamed module @{:#x}", module.object == nullptr ? 0 : identityHash(*module.object));
}

}  // namespace

bool listsAsNestMember(const Class& host, const Class& member) {
  return host.file != nullptr && host.inSamePackageAs(member) &&
         std::ranges::any_of(host.file->nestMembers,
                             [&](uint16_t index) { return host.file->constants[index].symbol == member.name; });
}

bool isReflectionAccessor(const Class& type) { return type.bookkeeping->isReflectionAccessor; }

bool canAccessClass(const Class& from, const Class& target) {
  if (target.isArray()) return canAccessClass(from, target.innermostElement());
  if (target.isPrimitive() || from.inSamePackageAs(target) || isReflectionAccessor(from)) return true;
  if (!target.is(acc::Public)) return false;
  if (from.module == target.module) return true;
  const std::scoped_lock guard(classLock());
  return reads(*from.module, *target.module) && isExportedTo(*target.bookkeeping->package, *from.module);
}

std::string explainModuleBarrier(const Class& from, const Class& target) {
  const std::string source = describe(*from.module);
  const std::string goal = describe(*target.module);
  const std::scoped_lock guard(classLock());
  const std::string reason = reads(*from.module, *target.module) ? fmt::format("{} does not export {} to {}", goal,
                                                                               withDots(target.packageName()), source)
                                                                 : fmt::format("{} does not read {}", source, goal);
  return fmt::format("class {} (in {}) cannot access class {} (in {}) because {}", from.externalName(), source,
                     target.externalName(), goal, reason);
}

Result<void> checkClassAccess(Thread& thread, const Class& from, const Class& target) {
  if (canAccessClass(from, target)) return {};
  const Class& element = target.innermostElement();
  if (element.is(acc::Public)) return thread.raiseMessage(Error::IllegalAccess, explainModuleBarrier(from, element));
  return thread.raise(Error::IllegalAccess, "failed to access class {} from class {} ({})", element.externalName(),
                      from.externalName(), describePlaces(element, from));
}

Result<bool> canAccessMember(Thread& thread, Class& from, const Class& referenced, Class& holder, uint16_t access) {
  if (canAccessOutsideNest(from, referenced, holder, access)) return true;
  if ((access & acc::Private) == 0) return false;
  return areNestmates(thread, from, holder);
}

bool canAccessOutsideNest(const Class& from, const Class& referenced, const Class& holder, uint16_t access) {
  if ((access & acc::Public) != 0 || &from == &holder || isReflectionAccessor(from)) return true;
  if ((access & acc::Private) != 0) return false;
  if (from.inSamePackageAs(holder)) return true;
  return (access & acc::Protected) != 0 && from.isSubtypeOf(holder) &&
         ((access & acc::Static) != 0 || referenced.isSubtypeOf(from) || from.isSubtypeOf(referenced));
}

Result<Class*> nestHostOf(Thread& thread, Class& type) {
  Class* known = type.bookkeeping->nestHost.load(std::memory_order_acquire);
  if (known != nullptr) return known;
  Class* host = &type;
  if (type.file != nullptr && type.file->nestHost != 0) {
    const Result<Class*> claimed = resolveClass(thread, type, type.file->nestHost);
    if (!claimed.ok()) {
      if (thread.exception->type().isSubtypeOf(*library::VirtualMachineError_class)) return Thrown{};
      thread.takeException();
    } else if (listsAsNestMember(*claimed.value(), type)) {
      host = claimed.value();
    }
  }
  return type.bookkeeping->nestHost.compare_exchange_strong(known, host) ? host : known;
}

Result<std::string> explainNest(Thread& thread, Class& type) {
  if (type.isHidden || type.file == nullptr || type.file->nestHost == 0 || TRY(nestHostOf(thread, type)) != &type) {
    return std::string();
  }
  const Result<Class*> claimed = resolveClass(thread, type, type.file->nestHost);
  if (!claimed.ok()) {
    Object& failure = *thread.takeException();
    Object* message = library::Throwable_detailMessage.get(failure);
    return fmt::format(", (Nest host resolution of {} with host {} failed: {}{})", type.externalName(),
                       withDots(type.file->constants[type.file->nestHost].symbol->text()),
                       failure.type().externalName(), message == nullptr ? "" : ": " + toUtf8(*message));
  }
  const Class& host = *claimed.value();
  return fmt::format(
      ", (Type {} (loader: {}) is not a nest member of type {} (loader: {}): {})", type.externalName(),
      describeLoader(*type.loader), host.externalName(), describeLoader(*host.loader),
      type.inSamePackageAs(host) ? "current type is not listed as a nest member" : "types are in different packages");
}

Result<bool> areNestmates(Thread& thread, Class& one, Class& other) {
  const Class* host = TRY(nestHostOf(thread, one));
  return host == TRY(nestHostOf(thread, other));
}

bool hasSecurityManager() {
  return library::System_security.exists() && library::System_security.get(*library::System_class->mirror) != nullptr;
}

Result<void> checkPackageAccess(Thread& thread, Loader& loader, Class& type, Object* protectionDomain) {
  if (loader.object == nullptr || protectionDomain == nullptr || !hasSecurityManager()) return {};
  const Class& element = type.innermostElement();
  if (element.isPrimitive()) return {};
  return call(thread, *library::ClassLoader_checkPackageAccess, loader.object, element.mirror, protectionDomain);
}

}  // namespace thresher
