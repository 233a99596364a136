// The part of a class that only loading and linking use. It is outside the heap: what it points to is kept alive by the
// class's loader or lifetime.
#pragma once

#include <array>
#include <atomic>
#include <memory_resource>
#include <string>
#include <type_traits>

#include "vm/objects/Class.h"
#include "vm/objects/MemberIndex.h"
#include "vm/objects/SelectionTable.h"

namespace thresher {

class Thread;
struct Package;

// Room that alignment has left among fields: the offset of a free byte, of a free two and of a free four, or 0.
using Gaps = std::array<uint32_t, 3>;

struct Class::Details {
  // A copy that lasts as long as the class. The caller holds classLock().
  template <class T>
    requires std::is_trivially_destructible_v<T>
  T* keep(const T& record) {
    return new (arena.allocate(sizeof(T), alignof(T))) T(record);
  }

  Package* package = nullptr;  // null for primitives and their arrays
  MemberIndex methodIndex;
  MemberIndex fieldIndex;
  SymbolOwner symbols;  // an array class's name
  SelectionTable moreSelections;
  std::vector<const Class*> sortedInterfaces;  // by address; empty unless there are many
  Gaps gaps{};
  uint32_t staticsEnd = 0;       // the size of the mirror
  uint32_t height = 0;           // the longest chain of supertypes above it
  bool hasInstanceCode = false;  // it declares a method that is neither abstract nor static
  bool isReflectionAccessor = false;
  std::atomic<Class*> nestHost{nullptr};
  std::atomic<Thread*> initializer{nullptr};
  std::string initializationFailure;        // written before the state becomes Erroneous
  Object* initializationTrace = nullptr;    // likewise; StackTraceElements, or null
  std::atomic<uint8_t> duplicateNumber{0};  // see vm/loading/ClassDigests.h

  std::atomic<uint32_t> recorderId{0};  // 0 until a recording names the class
  // These two change with the world stopped.
  std::vector<Method*> obsoleteMethods;
  std::vector<uint8_t> retransformationBase;  // empty if it is the file's own bytes
  std::pmr::monotonic_buffer_resource arena{256};
};

}  // namespace thresher
