// The groups of builtins. Boot adds them all before any Java runs.
#pragma once

namespace thresher {

void addClassBuiltins();         // Class, Reflection, Array
void addMethodHandleBuiltins();  // MethodHandleNatives
void addThreadBuiltins();        // Thread, Object's monitor methods, Reference, parking, ScopedMemoryAccess
void addUnsafeBuiltins();
void addSnippetBuiltins();
void addStackBuiltins();  // callers and access-control contexts
void addTraceBuiltins();
void addStackWalkerBuiltins();
void addForeignBuiltins();  // java.lang.foreign's linker
void addSystemBuiltins();   // the rest of Object, System, Float, Double, Perf and the like

}  // namespace thresher
