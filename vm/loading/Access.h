// Access to classes and packages (JVMS 5.4.4).
#pragma once

#include <string>

#include "vm/objects/Class.h"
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

bool hasSecurityManager();
// With a security manager, asks `loader` whether code in the protection domain may use the package of `type`.
Result<void> checkPackageAccess(Thread& thread, Loader& loader, Class& type, Object* protectionDomain);

}  // namespace thresher
