#include "vm/linking/MemberAccess.h"

#include <algorithm>

#include "vm/linking/Resolution.h"
#include "vm/loading/Access.h"
#include "vm/loading/Descriptions.h"
#include "vm/objects/ClassDetails.h"
#include "vm/objects/Names.h"
#include "vm/objects/StringContents.h"
#include "vm/threads/Thread.h"

namespace thresher {

bool listsAsNestMember(const Class& host, const Class& member) {
  return host.file != nullptr && host.inSamePackageAs(member) &&
         std::ranges::any_of(host.file->nestMembers,
                             [&](uint16_t index) { return host.file->constants[index].symbol == member.name; });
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
  // JVMS 5.4.4 speaks of subclasses, and an interface has none.
  const auto isSubclass = [](const Class& type, const Class& of) {
    return &type == &of || (!of.isInterface() && type.isSubtypeOf(of));
  };
  return (access & acc::Protected) != 0 && from.isSubtypeOf(holder) &&
         ((access & acc::Static) != 0 || isSubclass(referenced, from) || isSubclass(from, referenced));
}

Result<Class*> nestHostOf(Thread& thread, Class& type) {
  Class* known = type.details->nestHost.load(std::memory_order_acquire);
  if (known != nullptr) return known;
  Class* host = &type;
  if (type.file != nullptr && type.file->nestHost != 0) {
    const Result<Class*> claimed = resolveClass(thread, *type.pool, type.file->nestHost);
    if (!claimed.ok()) {
      if (thread.exception->type().isSubtypeOf(*library::VirtualMachineError_class)) return Thrown{};
      thread.takeException();
    } else if (listsAsNestMember(*claimed.value(), type)) {
      host = claimed.value();
    }
  }
  return type.details->nestHost.compare_exchange_strong(known, host) ? host : known;
}

Result<std::string> explainNest(Thread& thread, Class& type) {
  if (type.isHidden || type.file == nullptr || type.file->nestHost == 0 || TRY(nestHostOf(thread, type)) != &type) {
    return std::string();
  }
  const Result<Class*> claimed = resolveClass(thread, *type.pool, type.file->nestHost);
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

}  // namespace thresher
