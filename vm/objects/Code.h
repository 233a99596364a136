// The one calling convention. Every method is called as a plain C function, whichever engine runs it:
//
//   Code* code = method.code;
//   code->entry(thread, code, words..., floats...)
//
// Arguments take the word or floating-point parameters in order, and integers take the latter once the words have run
// out. The rest go in Thread::overflow, which the callee empties before it calls anything. No place depends on a later
// argument, so an appendix can be added. All are the bits of a Slot. The caller then tests Thread::exception.
#pragma once

#include <cstdint>

#include "vm/classfile/BasicType.h"

namespace thresher {

class Method;
class Thread;
struct Code;

using Word = uintptr_t;

constexpr unsigned wordArguments = 4;
constexpr unsigned floatArguments = 4;
// Compiled code numbers the places: words, floats, and from here on the overflow.
constexpr unsigned firstOverflow = wordArguments + floatArguments;
constexpr unsigned overflowSlots = 256;

using Entry = Slot (*)(Thread*, Code*, Word, Word, Word, Word, double, double, double, double);

// Zero sets this before any class is loaded.
inline Entry interpreterEntry = nullptr;

// A way to run a method: either the one inside each Method, which enters Zero, or a CompiledCode.
struct Code {
  Entry entry;
  Method* method;
};

}  // namespace thresher
