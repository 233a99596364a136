// Reading a java.lang.String, and converting between UTF-16 and modified UTF-8.
#pragma once

#include <string>
#include <string_view>

#include "vm/objects/Object.h"

namespace thresher {

// The values of String.coder, which is also the shift from characters to bytes. With compact strings, a string is
// Latin-1 whenever it can be.
constexpr int8_t latin1Coder = 0;
constexpr int8_t utf16Coder = 1;

int32_t stringLength(Object& string);
// The range is valid.
void copyStringChars(Object& string, int32_t start, int32_t count, char16_t* out);
std::string toUtf8(Object& string);
std::string toUtf8(std::u16string_view text);
std::u16string toUtf16(std::string_view text);

}  // namespace thresher
