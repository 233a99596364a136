// Core reflection: the natives of java.lang.Class, ClassLoader, Module and java.lang.reflect. They read the class file
// that each Class keeps, and make the library's objects on demand.
//
// This header has those that are hot enough to be builtins as well as JVM_* entries.
#pragma once

#include "vm/objects/Class.h"
#include "vm/support/Result.h"

namespace thresher {

void addClassBuiltins();

// Reflection.getClassAccessFlags: those of the class file.
int32_t accessFlagsOf(const Class& type);

Result<Array*> newReflectedArray(Thread& thread, Class& component, int32_t length);
Result<int32_t> reflectedLength(Thread& thread, Object* array);

// What the method throws is wrapped in an InvocationTargetException. `arguments` may be null if there are none.
Result<Object*> invokeReflected(Thread& thread, Object& method, Object* receiver, Array* arguments);
Result<Object*> constructReflected(Thread& thread, Object& constructor, Array* arguments);

// An instance on which no constructor has run. Initialises the class, or raises InstantiationException.
Result<Object*> allocateUnconstructed(Thread& thread, Class& type);

}  // namespace thresher
