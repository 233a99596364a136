#include "vm/allocation/Strings.h"

#include <algorithm>
#include <atomic>

#include "vm/allocation/Allocation.h"
#include "vm/objects/Class.h"
#include "vm/objects/Library.h"
#include "vm/objects/StringContents.h"
#include "vm/support/Settings.h"
#include "vm/threads/Thread.h"

namespace thresher {
namespace {

template <class Unit, class Text>
Result<Object*> newStringOf(Thread& thread, Text text) {
  if (text.size() > INT32_MAX / sizeof(Unit)) return raiseOutOfMemory(thread, "Requested array size exceeds VM limit");
  Array* value = TRY(allocateArray(thread, primitiveArrayClass(BasicType::Byte), text.size() * sizeof(Unit)));
  std::copy(text.begin(), text.end(), value->data<Unit>());
  Object* string = TRY(allocateInstance(thread, *library::String_class));
  library::String_value.set(*string, value);
  library::String_coder.set(*string, sizeof(Unit) == 1 ? latin1Coder : utf16Coder);
  std::atomic_thread_fence(std::memory_order_release);
  return string;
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

}  // namespace thresher
