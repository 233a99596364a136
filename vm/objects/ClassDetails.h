// The part of a class that only loading and linking use. It is outside the heap: what it points to is kept alive by the
// class's loader or lifetime.
#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <string>
#include <vector>

#include "vm/objects/Class.h"
#include "vm/objects/MemberIndex.h"
#include "vm/objects/SelectionTable.h"

namespace thresher {

class Thread;
struct Package;

// Room that alignment has left among fields: the offset of a free byte, of a free two and of a free four, or 0.
using Gaps = std::array<uint32_t, 3>;

struct Class::Details {
  // What few classes have.
  struct Extras {
    SelectionTable moreSelections;
    std::string initializationFailure;      // written before the state becomes Erroneous
    Object* initializationTrace = nullptr;  // likewise; StackTraceElements, or null
    std::vector<Constant> laterConstants;   // under classLock(): see runtime/reflection/Annotations.h
    // These change with the world stopped.
    ConstantPool* firstVersion = nullptr;  // null unless it has been redefined
    std::vector<Method*> obsoleteMethods;
    std::vector<uint8_t> retransformationBase;  // empty if it is the file's own bytes
  };

  Details() = default;
  Details(const Details&) = delete;
  Details& operator=(const Details&) = delete;
  ~Details() { delete extras_.load(); }

  [[nodiscard]] const Extras& extras() const {
    static const Extras& none = *new Extras;
    const Extras* own = extras_.load(std::memory_order_acquire);
    return own != nullptr ? *own : none;
  }
  Extras& changeExtras() {
    Extras* own = extras_.load(std::memory_order_acquire);
    if (own != nullptr) return *own;
    auto made = std::make_unique<Extras>();
    return extras_.compare_exchange_strong(own, made.get()) ? *made.release() : *own;
  }

  Package* package = nullptr;  // null for primitives and their arrays
  MemberIndex methodIndex;
  MemberIndex fieldIndex;
  Gaps gaps{};
  uint32_t staticsEnd = 0;       // the size of the mirror
  uint32_t height = 0;           // the longest chain of supertypes above it
  bool hasInstanceCode = false;  // it declares a method that is neither abstract nor static
  bool isReflectionAccessor = false;
  std::atomic<uint8_t> duplicateNumber{0};  // see vm/loading/ClassDigests.h
  std::atomic<int8_t> reassignsFinals{-1};  // until vm/linking/FinalFields.h has found out
  std::atomic<uint32_t> recorderId{0};      // 0 until a recording names the class
  std::atomic<Class*> nestHost{nullptr};
  std::atomic<Thread*> initializer{nullptr};

 private:
  std::atomic<Extras*> extras_{nullptr};
};

}  // namespace thresher
