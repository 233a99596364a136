// Between the VM's members and java.lang.reflect's, whose `slot` is the index in the holder's list.
#pragma once

#include "vm/classes/Class.h"
#include "vm/support/Result.h"

namespace thresher {

Result<Object*> reflectField(Thread& thread, Field& field);
// A Method or a Constructor.
Result<Object*> reflectMethod(Thread& thread, Method& method);
Field& fieldOfReflected(Object& field);
Method& methodOfReflected(Object& executable);

}  // namespace thresher
