#include "vm/library/Values.h"

#include <algorithm>
#include <array>
#include <atomic>

#include "vm/classes/Loading.h"
#include "vm/heap/Allocation.h"
#include "vm/heap/Heap.h"
#include "vm/library/Library.h"
#include "vm/support/Settings.h"
#include "vm/threads/Thread.h"

namespace thresher {
namespace {

// String.coder: also the shift from characters to bytes. A string is Latin-1 whenever it can be, or else never.
constexpr int8_t latin1 = 0;
constexpr int8_t utf16 = 1;

template <class Unit, class Text>
Result<Object*> newStringOf(Thread& thread, Text text) {
  if (text.size() > INT32_MAX / sizeof(Unit)) return raiseOutOfMemory(thread, "Requested array size exceeds VM limit");
  Array* value = TRY(allocateArray(thread, primitiveArrayClass(BasicType::Byte), text.size() * sizeof(Unit)));
  std::copy(text.begin(), text.end(), value->data<Unit>());
  Object* string = TRY(allocateInstance(thread, *library::String_class));
  library::String_value.set(*string, value);
  library::String_coder.set(*string, sizeof(Unit) == 1 ? latin1 : utf16);
  std::atomic_thread_fence(std::memory_order_release);
  return string;
}

// Calls `use` with the string's characters, as a span of bytes or of UTF-16 units.
template <class Use>
void withCharacters(Object& string, Use use) {
  Array* value = library::String_value.get(string);
  if (library::String_coder.get(string) == latin1) {
    use(value->elements<const uint8_t>());
  } else {
    use(std::span(value->data<const char16_t>(), value->length() / 2));
  }
  heap::keepAlive(value);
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
  if (static_cast<size_t>(std::ranges::count_if(units, isOneByte)) == units.size()) return {units.begin(), units.end()};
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

// In the order of BasicType.
constexpr std::array boxClasses{&library::Boolean_class, &library::Character_class, &library::Float_class,
                                &library::Double_class,  &library::Byte_class,      &library::Short_class,
                                &library::Integer_class, &library::Long_class};

// A box has one instance field.
const Field& valueField(size_t box) {
  static const auto fields = [] {
    std::array<const Field*, boxClasses.size()> found{};
    for (size_t i = 0; i < found.size(); i++) {
      for (const Field& field : (*boxClasses[i])->fields) {
        if (!field.is(acc::Static)) found[i] = &field;
      }
    }
    return found;
  }();
  return *fields[box];
}

}  // namespace

Result<Object*> newString(Thread& thread, std::string_view text) {
  const bool isAscii = std::all_of(text.begin(), text.end(), [](char byte) { return (byte & 0x80) == 0; });
  return isAscii && settings.compactStrings ? newStringOf<char>(thread, text) : newString(thread, toUtf16(text));
}

Result<Object*> newString(Thread& thread, std::u16string_view text) {
  const bool isLatin1 = std::all_of(text.begin(), text.end(), [](char16_t unit) { return unit <= 0xFF; });
  return isLatin1 && settings.compactStrings ? newStringOf<uint8_t>(thread, text) : newStringOf<char16_t>(thread, text);
}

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

Result<Object*> box(Thread& thread, BasicType type, Slot value) {
  if (type == BasicType::Reference) return fromSlot<Object*>(value);
  if (type == BasicType::Void) return nullptr;
  const size_t index = static_cast<size_t>(type) - static_cast<size_t>(BasicType::Boolean);
  Class& boxClass = **boxClasses[index];
  if (!boxClass.isInitialized()) TRY(initializeClass(thread, boxClass));
  Object* object = TRY(allocateInstance(thread, boxClass));
  storeValue(object->address<char>(valueField(index).offset), type, value);
  std::atomic_thread_fence(std::memory_order_release);
  return object;
}

Unboxed unbox(Object& object) {
  for (size_t index = 0; index < boxClasses.size(); index++) {
    if (&object.type() != *boxClasses[index]) continue;
    const Field& field = valueField(index);
    return {field.type, loadValue(object.address<char>(field.offset), field.type)};
  }
  return {BasicType::Reference, toSlot(&object)};
}

}  // namespace thresher
