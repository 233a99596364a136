// Verification by type inference (JVMS 4.10.2), for class files without stack maps. The JDK's libverify does it, and
// calls back through JNI and the JVM_* functions in runtime/verifier.
#pragma once

#include "vm/support/Result.h"

namespace thresher {

class Class;
class Thread;

Result<void> verifyByInference(Thread& thread, Class& type);

}  // namespace thresher
