// The resolutions that java.lang.invoke performs for the VM (JVMS 5.4.3.5 and 5.4.3.6). Nothing is remembered here.
#pragma once

#include "vm/linking/Resolution.h"

namespace thresher {

Result<Object*> linkMethodType(Thread& thread, Class& from, const Symbol* descriptor);
Result<Object*> linkMethodHandle(Thread& thread, ConstantPool& pool, uint16_t index);
Result<Slot> linkDynamicConstant(Thread& thread, ConstantPool& pool, uint16_t index);
Result<CallTarget> linkCallSite(Thread& thread, ConstantPool& pool, uint16_t index);
// For a call of MethodHandle.invoke, invokeExact or an accessor of VarHandle.
Result<CallTarget> linkAdapter(Thread& thread, Class& from, const Method& declaration, const Symbol* descriptor);

}  // namespace thresher
