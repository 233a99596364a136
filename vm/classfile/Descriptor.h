// Field and method descriptors (JVMS 4.3) that the parser has already found well formed.
#pragma once

#include <string_view>

namespace thresher {

// Removes the field descriptor at the front of `text` and returns it.
constexpr std::string_view takeFieldType(std::string_view& text) {
  size_t last = text.find_first_not_of('[');
  if (text[last] == 'L') last = text.find(';', last);
  std::string_view type = text.substr(0, last + 1);
  text.remove_prefix(last + 1);
  return type;
}

// Calls `visit` with each parameter's descriptor, and returns the result's.
template <class Visit>
constexpr std::string_view forEachParameter(std::string_view descriptor, Visit visit) {
  descriptor.remove_prefix(1);
  while (descriptor.front() != ')') visit(takeFieldType(descriptor));
  return descriptor.substr(1);
}

// A class's name may hold a parenthesis, so a search for one would not do.
constexpr std::string_view resultOf(std::string_view descriptor) {
  return forEachParameter(descriptor, [](std::string_view /*parameter*/) {});
}

}  // namespace thresher
