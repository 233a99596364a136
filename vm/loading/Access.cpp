#include "vm/loading/Access.h"

#include "vm/loading/Descriptions.h"
#include "vm/loading/Loader.h"
#include "vm/loading/Modules.h"
#include "vm/objects/ClassDetails.h"
#include "vm/objects/Names.h"
#include "vm/threads/Call.h"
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

bool isReflectionAccessor(const Class& type) { return type.details->isReflectionAccessor; }

bool canAccessClass(const Class& from, const Class& target) {
  if (target.isArray()) return canAccessClass(from, target.innermostElement());
  if (target.isPrimitive() || from.inSamePackageAs(target) || isReflectionAccessor(from)) return true;
  if (!target.is(acc::Public)) return false;
  if (from.module == target.module) return true;
  const std::scoped_lock guard(classLock());
  return reads(*from.module, *target.module) && isExportedTo(*target.details->package, *from.module);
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
