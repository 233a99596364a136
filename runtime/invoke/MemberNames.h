// A java.lang.invoke.MemberName is resolved when its injected `target` holds a Method* or a Field*.
#pragma once

#include <string>

#include "vm/objects/Class.h"
#include "vm/support/Result.h"

namespace thresher {

// MemberName.flags, without the reference kind.
int32_t memberFlagsOf(const Method& method);
// Of a String, a Class or a MethodType.
std::string descriptorOfType(Object& type);

// Sets the class, the flags and the target. The library asks for the name and the type when it needs them.
void initMemberName(Object& memberName, Method& method);
// From a Field, a Method or a Constructor. A signature-polymorphic method is left to the library.
void initMemberName(Object& memberName, Object& reflected);

// From the class, the name, the type and the reference kind that it holds. A null `caller` may access anything.
// With `speculative`, failure gives null and no exception.
Result<Object*> resolveMemberName(Thread& thread, Object& memberName, Class* caller, int32_t lookupMode,
                                  bool speculative);

// Fills in the class, the name and the type, where they are null.
Result<void> expandMemberName(Thread& thread, Object& memberName);

// Null unless it is a resolved field.
Field* memberField(Object& memberName);
bool memberDispatches(Object& memberName);

}  // namespace thresher
