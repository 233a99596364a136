// The classes and the bytecode that the verifier checks a graph against. Asking changes nothing, so a graph is the same
// whether it is verified or not.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "shark/ir/Facts.h"

namespace thresher::shark {

// What the interpreter has in a frame before an instruction.
struct FrameShape {
  std::vector<Type> locals;  // Void where dead
  uint32_t stackDepth;
  uint32_t consumed;  // entries of the stack that the instruction takes
  bool isSynchronized;
};

class Program : public Hierarchy {
 public:
  // Whether all that such an array can hold is of the class.
  virtual bool holdsOnly(Ref arrayType, Ref type) = 0;
  virtual bool isOfClass(Ref object, Ref type) = 0;
  virtual std::optional<int32_t> lengthOf(Ref object) = 0;
  // Whether the instruction reads a field, or calls a method, whose descriptor gives that class.
  virtual bool declares(Ref method, uint32_t bci, Ref type) = 0;
  // Nothing if no instruction that can be reached starts there.
  virtual std::optional<FrameShape> shapeAt(Ref method, uint32_t bci) = 0;
  // How many monitors the method's own code holds before the instruction. Nothing for any instruction of a method whose
  // locking is not structured (JVMS 2.11.10).
  virtual std::optional<int> monitorsAt(Ref method, uint32_t bci) = 0;

 protected:
  ~Program() = default;
};

}  // namespace thresher::shark
