// Linking: verification, initialisation, access checks, method selection, and here the resolution of symbolic
// references (JVMS 5.4.3), with the checks that each instruction adds. Success and failure are both remembered, and
// results live as long as the referring class. Resolving never initialises the class that a reference names.
//
// The peek functions answer only from what is remembered. They run no Java and raise nothing, so compiler threads may
// call them. After a resolve has succeeded, the same peek does too.
#pragma once

#include <optional>

#include "vm/classfile/Bytecodes.h"
#include "vm/objects/Class.h"
#include "vm/objects/ConstantPool.h"
#include "vm/support/Result.h"

namespace thresher {

Result<Class*> resolveClass(Thread& thread, ConstantPool& pool, uint16_t index);
Class* peekClass(ConstantPool& pool, uint16_t index);

// The class that a Methodref or an InterfaceMethodref names, which must be of the kind that the tag says.
Result<Class*> resolveMethodOwner(Thread& thread, ConstantPool& pool, uint16_t index);

// What ldc pushes.
Result<Slot> resolveConstant(Thread& thread, ConstantPool& pool, uint16_t index);
std::optional<Slot> peekConstant(ConstantPool& pool, uint16_t index);

// For a getfield, putfield, getstatic or putstatic in `from`.
Result<Field*> resolveField(Thread& thread, Method& from, const Instruction& access);
Field* peekField(Method& from, const Instruction& access);

struct CallTarget {
  enum class Dispatch : uint8_t {
    Direct,     // `method` itself: static, special, private or final
    Virtual,    // through the vtable
    Interface,  // `method` is an interface's, even if the instruction is invokevirtual
  };

  Method* method = nullptr;
  // For invokedynamic, MethodHandle.invoke and VarHandle's accessors, `method` is a static adapter that takes
  // this, if it is not null, after the instruction's own arguments.
  Object* appendix = nullptr;
  // If not null, the interface that the receiver must implement, where selecting `method` would not prove it.
  Class* receiverMustBe = nullptr;
  Dispatch dispatch = Dispatch::Direct;
};

// For any of the five invoke instructions in `from`. Each invokedynamic instruction is linked on its own.
Result<const CallTarget*> resolveCall(Thread& thread, Method& from, const Instruction& invoke);
const CallTarget* peekCall(Method& from, const Instruction& invoke);

// For EarlyResolution.h: records what resolving would find. The outcome is a Class, a Field or a String that the pool's
// holder retains.
void rememberOutcome(ConstantPool& pool, uint16_t index, const void* outcome);
void rememberCall(Method& from, const Instruction& invoke, const CallTarget& target);

}  // namespace thresher
