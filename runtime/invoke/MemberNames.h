// A java.lang.invoke.MemberName is resolved when its injected `target` holds a Method* or a Field*.
#pragma once

#include "vm/classes/Class.h"

namespace thresher {

// Sets the class, the flags and the target. The library asks for the name and the type when it needs them.
void initMemberName(Object& memberName, Method& method);

}  // namespace thresher
