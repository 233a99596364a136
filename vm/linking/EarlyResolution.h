// Resolving a reference before any thread has reached it, where that is sure to succeed and no program could tell: it
// loads no class, runs no Java and imposes no loader constraint. Compiler threads do this for paths that an earlier
// process took. Each function does nothing if it is in doubt; the peek functions of Resolution.h give the outcome.
#pragma once

#include "vm/classfile/Bytecodes.h"
#include "vm/objects/Class.h"

namespace thresher {

// What `loader` has answered for that name, or is certain to. Null if that is not known.
Class* findClassEarly(Loader& loader, const Symbol* name);

// A Class or a String; other constants are left alone.
void resolveConstantEarly(ConstantPool& pool, uint16_t index);
void resolveFieldEarly(Method& from, const Instruction& access);
void resolveCallEarly(Method& from, const Instruction& invoke);

}  // namespace thresher
