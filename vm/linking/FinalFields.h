// Before class file version 53, any method of a class may write its final fields.
#pragma once

#include "vm/objects/Class.h"

namespace thresher {

// Whether a method other than the initialisers may write a final that would otherwise be a constant: a static one, or
// any of a hidden class.
bool reassignsFinals(Class& type);

// For a version that is about to redefine the class. True if it is the first that may write them. They then stay
// variable whatever follows, since a frame may still run that version.
[[nodiscard]] bool noteReassignedFinals(Class& type, const ClassFile& version);

}  // namespace thresher
