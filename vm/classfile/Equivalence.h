// Whether two versions of a method do the same, though their constants may be numbered differently.
#pragma once

#include "vm/classfile/ClassFile.h"

namespace thresher {

// The first has been verified, or is trusted. Each instruction must be at the same bci in both.
bool areEquivalent(const ClassFile& oneFile, const MethodInfo& one, const ClassFile& otherFile,
                   const MethodInfo& other);

}  // namespace thresher
