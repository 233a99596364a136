// Finds the JDK's annotations for the VM, such as @ForceInline and @Stable.
#pragma once

#include "vm/classfile/ClassFile.h"

namespace thresher {

// The `hint` bits in the body of a RuntimeVisibleAnnotations attribute. A malformed one is no format error
// (JVMS 4.8): what follows the fault is ignored.
uint8_t hintsIn(const ClassFile& file, Bytes annotations);

}  // namespace thresher
