// Bytecode verification (JVMS 4.10).
#pragma once

#include "vm/support/Result.h"

namespace thresher {

class Class;
class Thread;
struct ClassFile;

// Raises VerifyError, or whatever loading a class that the proof needs raises. Does nothing for classes that the
// settings trust. The superclasses are already linked.
// `file` is the class's own, or one that is to replace it.
Result<void> verifyClass(Thread& thread, Class& type, const ClassFile& file);

}  // namespace thresher
