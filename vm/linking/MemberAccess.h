// Access to fields and methods, and nests (JVMS 5.4.4).
#pragma once

#include <string>

#include "vm/objects/Class.h"
#include "vm/support/Result.h"

namespace thresher {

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

}  // namespace thresher
