// Leaves: C++ functions that both engines call in place of library methods. A leaf runs no Java. It may refuse its
// arguments, having changed nothing, and the method itself then runs. So it refuses whatever the method might throw on.
//
// A plain leaf neither blocks nor allocates, so compiled code calls it with no frame, and deoptimises if it refuses. A
// framed one may do both, and compiled code goes on to call the method.
#pragma once

#include <cstdint>
#include <string_view>

#include "vm/classfile/BasicType.h"
#include "vm/classfile/ClassFile.h"

namespace thresher {

class Thread;

struct Leaf {
  // What a leaf gives to refuse, unless its method gives a reference: then it is null.
  static constexpr int64_t refused = INT64_MIN;
  // The most that the arguments of a framed leaf take.
  static constexpr size_t mostSlots = 9;

  using Call = Slot (*)(Thread& thread, const Slot* locals);

  std::string_view className;
  const char* name;
  std::string_view descriptor;
  Call call;     // `locals` are laid out as the method's local variables
  Slot refusal;  // what `call` gives then
  // Of a plain leaf. It takes Java's types and gives an int64_t, so that its C signature is the same on every target.
  void* function = nullptr;
  BasicType writes = BasicType::Void;  // the type of the elements that a plain leaf changes
  // If not empty, the row holds only where the class has a method of this name: one that came with a change to what
  // this one does, which may have been in any update of a release.
  std::string_view besides;

  [[nodiscard]] bool isFramed() const { return function == nullptr; }
};

// Null if there is none. It goes by names, which say what a method does only in the boot and the platform loader.
const Leaf* findLeaf(const ClassFile& file, const MethodInfo& method);

}  // namespace thresher
