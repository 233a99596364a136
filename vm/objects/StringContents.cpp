#include "vm/objects/StringContents.h"

#include <algorithm>
#include <bit>

#include "vm/objects/Library.h"

namespace thresher {
namespace {

// Calls `use` with the string's characters, as a span of bytes or of UTF-16 units.
template <class Use>
void withCharacters(Object& string, Use use) {
  Array* value = library::String_value.get(string);
  if (library::String_coder.get(string) == latin1Coder) {
    use(value->elements<const uint8_t>());
  } else {
    use(std::span(value->data<const char16_t>(), value->length() / 2));
  }
}

// Takes one character from the front of `text`.
char32_t takeCodePoint(std::string_view& text) {
  const auto lead = static_cast<uint8_t>(text.front());
  const size_t length = std::countl_one(lead);
  const auto continues = [](char byte) { return (byte & 0xC0) == 0x80; };
  if (length >= 2 && length <= 4 && length <= text.size() && std::all_of(&text[1], text.data() + length, continues)) {
    char32_t point = lead & (0x7F >> length);
    for (size_t i = 1; i < length; i++) point = point << 6 | (text[i] & 0x3F);
    if (point <= 0x10FFFF) {
      text.remove_prefix(length);
      return point;
    }
  }
  text.remove_prefix(1);
  return lead;
}

// JVMS 4.4.7.
template <class Units>
std::string encode(Units units) {
  const auto isOneByte = [](unsigned unit) { return unit != 0 && unit < 0x80; };
  typename Units::value_type bits = 0;  // a loop that does not end early is vectorised
  for (const auto unit : units) bits |= unit | (unit - 1);
  if (bits < 0x80) return {units.begin(), units.end()};
  std::string text;
  text.reserve(units.size());
  for (const unsigned unit : units) {
    if (isOneByte(unit)) {
      text += static_cast<char>(unit);
      continue;
    }
    if (unit < 0x800) {
      text += static_cast<char>(0xC0 | unit >> 6);
    } else {
      text += static_cast<char>(0xE0 | unit >> 12);
      text += static_cast<char>(0x80 | (unit >> 6 & 0x3F));
    }
    text += static_cast<char>(0x80 | (unit & 0x3F));
  }
  return text;
}

}  // namespace

int32_t stringLength(Object& string) {
  return library::String_value.get(string)->length() >> library::String_coder.get(string);
}

void copyStringChars(Object& string, int32_t start, int32_t count, char16_t* out) {
  withCharacters(string, [&](auto units) { std::copy_n(units.begin() + start, count, out); });
}

std::string toUtf8(Object& string) {
  std::string text;
  withCharacters(string, [&](auto units) { text = encode(units); });
  return text;
}

std::string toUtf8(std::u16string_view text) { return encode(text); }

std::u16string toUtf16(std::string_view text) {
  std::u16string units;
  units.reserve(text.size());
  while (!text.empty()) {
    const char32_t point = takeCodePoint(text);
    if (point <= 0xFFFF) {
      units += static_cast<char16_t>(point);
    } else {
      units += static_cast<char16_t>(0xD800 + ((point - 0x10000) >> 10));
      units += static_cast<char16_t>(0xDC00 + (point & 0x3FF));
    }
  }
  return units;
}

}  // namespace thresher
