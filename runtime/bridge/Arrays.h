// Java arrays made from C++ ranges.
#pragma once

#include <iterator>

#include "vm/allocation/Allocation.h"
#include "vm/allocation/Strings.h"
#include "vm/loading/Loading.h"
#include "vm/objects/Library.h"

namespace thresher {

inline Result<Array*> newArrayOf(Thread& thread, Class& element, size_t length) {
  return allocateArray(thread, *TRY(arrayClassOf(thread, element)), static_cast<int32_t>(length));
}

// An array of references: `convert` gives a Result for each item.
template <class Range, class Convert>
Result<Array*> mapToArray(Thread& thread, Class& element, const Range& items, Convert convert) {
  Array* array = TRY(newArrayOf(thread, element, std::size(items)));
  size_t index = 0;
  for (auto&& item : items) array->referenceElement(index++).store(TRY(convert(item)));
  return array;
}

template <class Range>
Result<Array*> objectArray(Thread& thread, Class& element, const Range& objects) {
  return mapToArray(thread, element, objects, [](Object* object) { return Result<Object*>(object); });
}

template <class Range>
Result<Array*> stringArray(Thread& thread, const Range& texts) {
  return mapToArray(thread, *library::String_class, texts,
                    [&](std::string_view text) { return newString(thread, text); });
}

}  // namespace thresher
