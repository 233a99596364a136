// Bytecode verification (JVMS 4.10).
#pragma once

#include "vm/support/Result.h"

namespace thresher {

class Class;
class Thread;

// Raises VerifyError, or whatever loading a class that the proof needs raises. Does nothing for classes that the
// settings trust. The superclasses are already linked.
Result<void> verifyClass(Thread& thread, Class& type);

}  // namespace thresher
