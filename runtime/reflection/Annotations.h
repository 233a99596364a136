// The library keeps a member's annotations as bytes, and looks their constants up when it is asked for them, perhaps
// after the class has been redefined. So reflection sees the constants of the class's first version, followed by those
// that the annotations of later versions have needed.
#pragma once

#include <cstddef>

#include "vm/objects/Class.h"
#include "vm/objects/ConstantPool.h"
#include "vm/support/Result.h"

namespace thresher {

// Null for an attribute that is absent.
Result<Array*> annotationBytes(Thread& thread, Class& holder, const Attributes& attributes, Bytes Attributes::* kind);

ConstantPool& firstVersionOf(const Class& type);
size_t reflectedConstantCount(const Class& type);
Constant reflectedConstant(const Class& type, size_t index);

}  // namespace thresher
