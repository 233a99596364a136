// Java's strings and boxes, to and from C++. Narrow text is modified UTF-8.
#pragma once

#include <string>
#include <string_view>

#include "vm/heap/Object.h"
#include "vm/support/Result.h"

namespace thresher {

class Thread;

// Malformed bytes are taken as Latin-1, and four-byte UTF-8 is understood.
Result<Object*> newString(Thread& thread, std::string_view text);
Result<Object*> newString(Thread& thread, std::u16string_view text);
int32_t stringLength(Object& string);
// The range is valid.
void copyStringChars(Object& string, int32_t start, int32_t count, char16_t* out);
std::string toUtf8(Object& string);
std::string toUtf8(std::u16string_view text);
std::u16string toUtf16(std::string_view text);

// The table holds its strings weakly.
Object* internString(Object& string);
Result<Object*> internString(Thread& thread, std::string_view text);

// A reference is its own box; void's is null.
Result<Object*> box(Thread& thread, BasicType type, Slot value);

struct Unboxed {
  BasicType type;  // Reference if the object is not a box
  Slot value;
};
Unboxed unbox(Object& object);

}  // namespace thresher
