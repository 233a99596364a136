// Between the VM's members and java.lang.reflect's, whose `slot` is the index in the holder's list.
#pragma once

#include "vm/objects/Class.h"
#include "vm/support/Result.h"

namespace thresher {

// The access flags that the library is shown.
constexpr uint16_t fieldModifiers = 0x50DF;
constexpr uint16_t methodModifiers = 0x1DFF;

Result<Object*> reflectField(Thread& thread, Field& field);
// A Method or a Constructor.
Result<Object*> reflectMethod(Thread& thread, Method& method);
Field& fieldOfReflected(Object& field);
Method& methodOfReflected(Object& executable);

// Interned; null for null.
Result<Object*> stringOf(Thread& thread, const Symbol* symbol);

}  // namespace thresher
