// A checked range of an array, which it keeps alive while a loop may hold only pointers past its end.
#pragma once

#include <cstdint>
#include <span>

#include "vm/heap/Heap.h"
#include "vm/objects/Object.h"

namespace thresher::shark {

// `Stored` is the array's own element type, if that is narrower.
template <class T, class Stored = T>
class Elements : public std::span<T> {
 public:
  explicit Elements(Array* array) : Elements(array, 0, lengthOf(array)) {}
  Elements(Array* array, int64_t start, int64_t count)
      : array_(array), isValid_(array != nullptr && start >= 0 && count >= 0 && start + count <= lengthOf(array)) {
    if (isValid_) std::span<T>::operator=({array->data<T>() + start, static_cast<size_t>(count)});
  }
  Elements(const Elements&) = delete;
  Elements& operator=(const Elements&) = delete;
  ~Elements() { heap::keepAlive(array_); }

  explicit operator bool() const { return isValid_; }

 private:
  static int64_t lengthOf(Array* array) { return array == nullptr ? 0 : array->length() * sizeof(Stored) / sizeof(T); }

  Array* array_;
  bool isValid_;
};

}  // namespace thresher::shark
