// The object model: Java objects, and the classes, methods and fields that describe them. This folder holds data and
// the questions that need nothing else. It never allocates in the heap, loads a class or raises.
//
// An object starts with its Class* and a 32-bit lock word. On a 64-bit target, `new int[2]` is:
//
//   0: Class*   8: lock word   12: length   16: elements
//
// Objects never move, so a plain Object* is a valid reference for as long as something keeps the object alive.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>

#include "vm/classfile/BasicType.h"
#include "vm/support/Bits.h"

namespace thresher {

class Class;

// Never constructed, and sizeof means nothing: fields start at headerSize.
class Object {
 public:
  static constexpr size_t lockOffset = sizeof(void*);
  static constexpr size_t headerSize = lockOffset + sizeof(uint32_t);

  Object() = delete;

  [[nodiscard]] Class& type() const { return **reinterpret_cast<Class* const*>(this); }
  std::atomic<uint32_t>& lockWord() { return *address<std::atomic<uint32_t>>(lockOffset); }

  template <class T>
  T* address(size_t offset) {
    return reinterpret_cast<T*>(reinterpret_cast<char*>(this) + offset);
  }
  template <class T>
  T get(size_t offset) {
    return *address<T>(offset);
  }
  // Primitives only: see storeReference.
  template <class T>
  void set(size_t offset, T value) {
    *address<T>(offset) = value;
  }
};

// Every store of a reference into the heap, outside compiled code, goes through here: the place for a write barrier.
inline void storeReference(Object** place, Object* value, std::memory_order order = std::memory_order_relaxed) {
  std::atomic_ref(*place).store(value, order);
}

class Array : public Object {
 public:
  static constexpr size_t lengthOffset = headerSize;
  static constexpr size_t dataOffset = alignUp(lengthOffset + sizeof(int32_t), 8);

  int32_t length() { return get<int32_t>(lengthOffset); }
  template <class T>
  T* data() {
    return address<T>(dataOffset);
  }
  template <class T>
  std::span<T> elements() {
    return {data<T>(), static_cast<size_t>(length())};
  }
};

// A field or an element of any type. Storing narrows as putfield does.
Slot loadValue(const void* place, BasicType type, bool isVolatile = false);
void storeValue(void* place, BasicType type, Slot value, bool isVolatile = false);

}  // namespace thresher
