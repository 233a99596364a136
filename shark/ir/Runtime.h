// What compiled code may assume of the VM that it runs in. The back end learns it from here alone, so it could
// compile for a VM on another machine.
#pragma once

#include <cstdint>

#include "vm/classfile/BasicType.h"

namespace thresher::shark {

// The VM's functions, in a table that slot 0 of every code buffer points to. Each is
//   Slot helper(Thread*, CompiledCode*, Slot position, Slot...)
// and shows the calling frame, at that position, to whatever it runs.
enum class Helper : uint8_t {
  StackLimit,         // (0) gives whether nothing was raised
  Poll,               // (whether it watches scopes) gives whether to leave for the interpreter
  Count,              // (whether in a loop), when the countdown ends; gives whether to leave for the interpreter
  Raise,              // (failure, detail, detail)
  Deoptimize,         // (values), as in Passing.h; the position is the frame's record. Gives the method's result.
  New,                // (class)
  NewArray,           // (class, length)
  NewMultiArray,      // (class, lengths, dimensions)
  SelectMethod,       // (class, interface method)
  SearchSupertypes,   // (class, class)
  Lock,               // (object, method)
  Unlock,             // (object) gives whether the thread owned the lock
  CopyArray,          // as System.arraycopy
  Clone,              // (object)
  RegisterFinalizer,  // (object)
  IdentityHash,       // (object)
  CallLeaf,           // (Leaf::call, Leaf::mostSlots locals)
  // For the instruction at the position, which was not ready to run when it was compiled.
  ResolveClass,
  ResolveConstant,
  ResolveField,   // gives an instance field's offset or a static one's address
  ResolveCallee,  // (receiver)
  ResolveAppendix,
  Catches,  // (constant-pool index): whether the pending exception is of that class
  BindNative,
  DecodeHandle,  // (handle)
  End
};

// Why a Check fails, and its details.
enum class Failure : uint8_t {
  Pending,  // an exception already is
  NullPointer,
  DivisionByZero,
  NotOwner,
  IndexOutOfBounds,  // (index, length)
  ClassCast,         // (object, class)
  ArrayStore,        // (value, class)
  WrongReceiver,     // (receiver): it lacks the interface that the invoke instruction needs
  End
};

// Offsets and sizes in bytes.
struct Layout {
  [[nodiscard]] uint32_t sizeInHeap(BasicType type) const {
    return type == BasicType::Reference ? referenceSize : sizeOf(type);
  }

  uint32_t wordSize;
  uint32_t referenceSize;  // in the heap; less than a word if references are compressed
  uint32_t threadStackLimit;
  uint32_t threadException;
  uint32_t threadTopFrame;
  uint32_t threadThinLock;
  uint32_t threadBiasOwner;
  uint32_t threadBiasIsChanging;
  uint32_t threadBiasExits;
  uint32_t threadFreeLists;
  uint32_t threadCardBase;  // 0 if stores need no barrier
  uint32_t threadOverflow;
  uint32_t threadSink;
  uint32_t threadHeldTop;
  uint32_t threadHeldLimit;
  uint32_t objectLock;
  uint32_t arrayLength;
  uint32_t arrayData;
  uint32_t classSupertypes;
  uint32_t classOverflowedSlots;
  uint32_t classSlot;
  uint32_t classElementType;
  uint32_t classSelections;
  uint32_t methodCode;
  uint32_t codeCountdown;
  uint32_t codeIsStale;
  uint32_t frameHomes;
  uint32_t codeSlots;
};

}  // namespace thresher::shark
