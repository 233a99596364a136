// How many monitors a method's bytecode holds at each instruction.
#pragma once

#include <vector>

#include "vm/classfile/ClassFile.h"
#include "vm/code/BlockMap.h"

namespace thresher {

// By bci. Empty if two paths meet with different counts, or one leaves the method with a monitor held.
std::vector<int> countMonitors(const MethodInfo& method, const BlockMap& map, bool exitsMayThrow = false);

// Whether it has no such counts (JVMS 2.11.10). As in HotSpot, the interpreter checks such a method, and it is never
// compiled.
bool hasUnstructuredLocking(const ClassFile& file, const MethodInfo& method);

}  // namespace thresher
