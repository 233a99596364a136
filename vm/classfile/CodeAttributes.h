// The attributes of a method's code, decoded when someone asks: most are never read.
#pragma once

#include <string_view>

#include "vm/classfile/ClassFile.h"

namespace thresher {

// The body of the first attribute with that name.
Bytes findCodeAttribute(const ClassFile& file, const MethodInfo& method, std::string_view name);

// -1 if unknown.
int lineNumberAt(const ClassFile& file, const MethodInfo& method, unsigned bci);

}  // namespace thresher
