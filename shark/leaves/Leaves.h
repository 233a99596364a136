// Functions that compiled code calls in place of library methods. They need no frame: they neither allocate in the
// heap nor raise, and they take and give Java's types, so that their C signatures are the same on every target.
#pragma once

#include <cstdint>
#include <string_view>

#include "vm/classfile/BasicType.h"

namespace thresher::shark {

// Takes its method's arguments, and gives its result as an int64_t.
struct Leaf {
  // Given, with nothing changed, for arguments on which the method might throw. The interpreter then runs it.
  static constexpr int64_t refused = INT64_MIN;

  std::string_view className;
  const char* name;
  std::string_view descriptor;
  void* function;
  BasicType writes = BasicType::Void;  // the type of the elements that it changes
  size_t resultArgument = 0;           // if the method gives an array
};

// Null if there is none.
const Leaf* findLeaf(std::string_view className, std::string_view name, std::string_view descriptor);

void moveBytes(void* to, const void* from, int64_t bytes);
// The ranges do not overlap.
void copyReferences(void* to, const void* from, int64_t bytes);

}  // namespace thresher::shark
