// The object model: Java objects, and the classes, methods and fields that describe them. This folder holds data and
// the questions that need nothing else. It never allocates in the heap, loads a class or raises.
//
// An object starts with its class, held as a reference is, and a 32-bit lock word. On a 64-bit target:
//
//   compressed      0: class   4: lock word   8: fields
//   uncompressed    0: class   8: lock word  12: fields
//
// An array has its length at 12 and its elements at 16 either way. An object does not move while a
// root points into it, so a plain Object* is a valid reference: see vm/heap/Heap.h.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

#include "vm/classfile/BasicType.h"
#include "vm/objects/LockWord.h"
#include "vm/objects/ReferenceSlot.h"
#include "vm/support/Bits.h"

namespace thresher {

class Array;
class Class;

template <class T>
constexpr bool isReference = std::is_same_v<T, Object*> || std::is_same_v<T, Array*>;

// Never constructed, and sizeof means nothing: fields start at headerSize.
class Object {
 public:
  static size_t lockOffset() { return referenceSize(); }
  static size_t headerSize() { return lockOffset() + sizeof(uint32_t); }

  Object() = delete;

  // Makes an object of a cell that is zero but for its first word.
  static Object* inCell(void* cell, const Class& type) {
    if (compressesReferences()) {
      static_cast<uint32_t*>(cell)[0] = compress(&type);
      static_cast<uint32_t*>(cell)[1] = 0;
    } else {
      *static_cast<const Class**>(cell) = &type;
    }
    return static_cast<Object*>(cell);
  }

  [[nodiscard]] Class& type() const { return *typeIfObject(); }
  // For any cell: only an object's is a class.
  [[nodiscard]] Class* typeIfObject() const {
    return compressesReferences() ? static_cast<Class*>(decompress(*reinterpret_cast<const uint32_t*>(this)))
                                  : *reinterpret_cast<Class* const*>(this);
  }
  lockword::Access lockWord() { return lockword::Access(*address<std::atomic<uint32_t>>(lockOffset())); }

  template <class T>
    requires(!isReference<T>)
  T* address(size_t offset) {
    return reinterpret_cast<T*>(reinterpret_cast<char*>(this) + offset);
  }
  ReferenceSlot referenceAt(size_t offset) { return ReferenceSlot(address<void>(offset)); }

  template <class T>
  T get(size_t offset) {
    if constexpr (isReference<T>)
      return static_cast<T>(referenceAt(offset).load());
    else
      return *address<T>(offset);
  }
  template <class T>
  void set(size_t offset, T value) {
    if constexpr (isReference<T>)
      referenceAt(offset).store(value);
    else
      *address<T>(offset) = value;
  }
};

class Array : public Object {
 public:
  static constexpr size_t lengthOffset = sizeof(void*) + sizeof(uint32_t);
  static constexpr size_t dataOffset = alignUp(lengthOffset + sizeof(int32_t), 8);

  // The elements of an array of references, to read.
  class References {
   public:
    struct Iterator {
      Object* operator*() const { return array->referenceElement(index).load(); }
      void operator++() { index++; }
      bool operator==(const Iterator&) const = default;

      Array* array;
      size_t index;
    };

    explicit References(Array& array) : array_(&array) {}
    [[nodiscard]] size_t size() const { return array_->length(); }
    [[nodiscard]] Iterator begin() const { return {array_, 0}; }
    [[nodiscard]] Iterator end() const { return {array_, size()}; }
    Object* operator[](size_t index) const { return *Iterator{array_, index}; }

   private:
    Array* array_;
  };

  int32_t length() { return get<int32_t>(lengthOffset); }
  template <class T>
  T* data() {
    return address<T>(dataOffset);
  }
  template <class T>
  std::span<T> elements() {
    return {data<T>(), static_cast<size_t>(length())};
  }
  ReferenceSlot referenceElement(size_t index) { return referenceAt(dataOffset + (index * referenceSize())); }
  References references() { return References(*this); }
};

// What the object takes of the heap, but for the rounding of its cell to a size class.
uint64_t sizeOf(Object& object);

// A field or an element of any type, or a primitive anywhere. Storing narrows as putfield does.
Slot loadValue(const void* place, BasicType type, bool isVolatile = false);
void storeValue(void* place, BasicType type, Slot value, bool isVolatile = false);

// A place as Unsafe names it. With no base, the offset is an address.
template <class T = char>
T* addressOf(Object* base, int64_t offset) {
  return reinterpret_cast<T*>(reinterpret_cast<uintptr_t>(base) + static_cast<uintptr_t>(offset));
}

}  // namespace thresher
