// Access control (JVMS 5.4.4).
#pragma once

#include <string>

#include "vm/classes/Class.h"
#include "vm/support/Result.h"

namespace thresher {

// Whether it is, or extends, MagicAccessorImpl. The code that reflection generates is exempt from access checks and
// from verification.
bool isReflectionAccessor(const Class& type);

// An array class is as accessible as its element type.
bool canAccessClass(const Class& from, const Class& target);
// Raises IllegalAccessError.
Result<void> checkClassAccess(Thread& thread, const Class& from, const Class& target);
// Why `from` cannot access `target`, which is public.
std::string explainModuleBarrier(const Class& from, const Class& target);

// For a member of `holder` with the flags `access`, named through the class `referenced`. May load nest hosts.
Result<bool> canAccessMember(Thread& thread, Class& from, const Class& referenced, Class& holder, uint16_t access);
// The same, if nests are left out of account.
bool canAccessOutsideNest(const Class& from, const Class& referenced, const Class& holder, uint16_t access);

bool listsAsNestMember(const Class& host, const Class& member);
// A class whose claim to a nest does not hold is its own host. Raises only VirtualMachineErrors.
Result<Class*> nestHostOf(Thread& thread, Class& type);
// Why the claim does not hold, as the end of an IllegalAccessError's message; empty if it does.
Result<std::string> explainNest(Thread& thread, Class& type);
Result<bool> areNestmates(Thread& thread, Class& one, Class& other);

bool hasSecurityManager();
// With a security manager, asks `loader` whether code in the protection domain may use the package of `type`.
Result<void> checkPackageAccess(Thread& thread, Loader& loader, Class& type, Object* protectionDomain);

}  // namespace thresher
