// All that the passes ask of the running VM. The oracle answers, and a unit test can too.
#pragma once

#include <cstdint>
#include <optional>

#include "shark/ir/Facts.h"

namespace thresher::shark {

struct ClassFacts {
  bool isInterface;
  bool isPrimitive;
  bool isArray;
  bool isInstantiable;
  bool hasNoSubtypes;
  bool slotDecides;  // a subtype test needs no search
  bool hasFinalizer;
  bool locksItself;
  bool isCloneable;
  BasicType elementType;
  uint32_t slot;
  uint16_t freeList;  // of instances; the first of its kind for an array class

  [[nodiscard]] bool isObject() const { return slotDecides && slot == 0 && !isPrimitive; }
};

// A primitive's bits, or an object, which is None for null.
struct Value {
  Slot bits = 0;
  Ref object = Ref::None;
};

class VmQueries : public Hierarchy {
 public:
  virtual ClassFacts classFacts(Ref type) = 0;
  virtual Ref classOf(Ref object) = 0;
  virtual int32_t lengthOf(Ref array) = 0;
  // Nothing for a static field that has another value in each process.
  virtual std::optional<Value> readFinal(Ref object, uint32_t offset, BasicType type) = 0;
  // Whether an exception at that instruction would run a handler of the method, or release its lock.
  virtual bool catchesAt(Ref method, int32_t bci) = 0;

  bool hasNoSubtypes(Ref type) final { return classFacts(type).hasNoSubtypes; }
  bool isArrayOf(Ref type, Elements elements) final {
    return satisfies(elementsOf(classFacts(type).elementType), elements);
  }

 protected:
  ~VmQueries() = default;
};

}  // namespace thresher::shark
