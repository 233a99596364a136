// Making and interning Java strings. Narrow text is modified UTF-8.
#pragma once

#include <string_view>

#include "vm/objects/Object.h"
#include "vm/support/Result.h"

namespace thresher {

class Thread;

// Malformed bytes are taken as Latin-1, and four-byte UTF-8 is understood.
Result<Object*> newString(Thread& thread, std::string_view text);
Result<Object*> newString(Thread& thread, std::u16string_view text);

// The table holds its strings weakly.
Object* internString(Object& string);
Result<Object*> internString(Thread& thread, std::string_view text);

}  // namespace thresher
