// Functions that compiled code calls in place of library methods. They need no frame: they neither allocate in the
// heap nor raise, and they take and give Java's types, so that their C signatures are the same on every target.
#pragma once

#include <cstdint>
#include <string_view>

#include "vm/classfile/BasicType.h"
#include "vm/classfile/ClassFile.h"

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
  // If not empty, the row holds only where the class has a method of this name: one that came with a change to what
  // this one does, which may have been in any update of a release.
  std::string_view besides;
};

// Null if there is none.
const Leaf* findLeaf(const ClassFile& file, const MethodInfo& method);

}  // namespace thresher::shark
