// The natives of reflection that are hot enough to be builtins as well as JVM_* entries.
#pragma once

#include "vm/objects/Class.h"
#include "vm/support/Result.h"

namespace thresher {

// Reflection.getClassAccessFlags: those of the class file.
int32_t accessFlagsOf(const Class& type);

Result<Array*> newReflectedArray(Thread& thread, Class& component, int32_t length);
Result<int32_t> reflectedLength(Thread& thread, Object* array);

// What the method throws is wrapped in an InvocationTargetException. `arguments` may be null if there are none.
Result<Object*> invokeReflected(Thread& thread, Object& method, Object* receiver, Array* arguments);
Result<Object*> constructReflected(Thread& thread, Object& constructor, Array* arguments);

}  // namespace thresher
