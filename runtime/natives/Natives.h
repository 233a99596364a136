// The native methods of java.lang and jdk.internal that belong to no larger subject: System, Object, Unsafe,
// assertions, and the JVM_* functions that libjava calls for them.
//
// A native method is either a builtin, which both engines call with no JNI transition (runtime/bridge/Builtin.h), or a
// function of the JDK's C libraries that calls back through a JVM_* entry (runtime/bridge/Bridge.h). Hot ones are
// builtins.
#pragma once

namespace thresher {

void addUnsafeBuiltins();
void addSystemBuiltins();

}  // namespace thresher
