// Methods' names in files that have a record on each line. A class file can put any character in one.
#pragma once

#include <algorithm>
#include <cctype>
#include <string>
#include <string_view>

#include "vm/code/Observers.h"

namespace thresher::profiler {

inline std::string printable(std::string_view name) {
  std::string text(name);
  std::ranges::replace_if(text, [](unsigned char letter) { return std::iscntrl(letter) != 0 || letter == ';'; }, '?');
  return text;
}

// What perf and gdb call a piece of code.
inline std::string symbolFor(const PlacedCode& code) {
  return printable(code.name) + (code.isOptimized ? "" : " [quick]");
}

}  // namespace thresher::profiler
