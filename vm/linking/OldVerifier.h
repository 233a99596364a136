// Verification by type inference (JVMS 4.10.2), for class files without stack maps. The JDK's libverify does it, and
// calls back through JNI and the JVM_* functions in runtime/verifier.
#pragma once

#include <optional>

#include "vm/verifier/TypeChecker.h"

namespace thresher {

class Class;
class Thread;

// Nothing if the class is type safe.
std::optional<Rejection> verifyByInference(Thread& thread, Class& type, const ClassFile& file);

// What libverify is to be told of the class: the file that this thread is verifying for it, or else its own.
const ClassFile* fileUnderVerification(const Class& type);

}  // namespace thresher
