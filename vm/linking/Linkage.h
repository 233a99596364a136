// Resolving a field or a method once its class is known, and checking it for its use. The constant pool and
// MemberName both come here; nothing is remembered.
#pragma once

#include "vm/linking/Resolution.h"

namespace thresher {

struct MemberReference {
  Class& referenced;
  const Symbol* name;
  const Symbol* descriptor;
  Class* from;  // null: trusted, so neither access nor loaders are checked
  bool checksAccess = true;
  bool checksLoaders = true;
};

// JVMS 5.4.3.2.
Result<Field*> linkField(Thread& thread, const MemberReference& reference);

// JVMS 5.4.3.3 and 5.4.3.4, and the linking checks of the `invoke` instruction. For a signature-polymorphic method
// the target is a Linker primitive, or the declaration if it needs an adapter.
Result<CallTarget> linkCall(Thread& thread, const MemberReference& reference, Bytecode invoke);

// The instruction that a handle of this kind behaves as, if it is a method's (JVMS 5.4.3.5).
inline Bytecode instructionFor(RefKind kind) {
  switch (kind) {
    case RefKind::InvokeStatic: return Bytecode::invokestatic;
    case RefKind::InvokeVirtual: return Bytecode::invokevirtual;
    case RefKind::InvokeInterface: return Bytecode::invokeinterface;
    default: return Bytecode::invokespecial;
  }
}

// For any instruction but invokespecial and invokedynamic, once `method` has passed the checks.
CallTarget targetOf(Method& method, Class& referenced, Bytecode invoke);

// How invokevirtual or invokeinterface reaches the method.
CallTarget::Dispatch dispatchOf(const Method& method);

}  // namespace thresher
