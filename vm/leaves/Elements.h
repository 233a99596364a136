// A checked range of an array, which it keeps alive and in place while a loop may hold only pointers past its end.
#pragma once

#include <cstdint>
#include <span>

#include "vm/heap/Heap.h"
#include "vm/objects/Object.h"
#include "vm/safepoints/Safepoints.h"

namespace thresher::leaves {

// `Stored` is the array's own element type, if that is narrower.
template <class T, class Stored = T>
class Elements : public std::span<T> {
 public:
  explicit Elements(Array* array) : Elements(array, 0, lengthOf(array)) {}
  Elements(Array* array, int64_t start, int64_t count) : array_(array) {
    if (array == nullptr || (start | count) < 0 || start + count > lengthOf(array)) [[unlikely]]
      return;
    isValid_ = true;
    std::span<T>::operator=({array->data<T>() + start, static_cast<size_t>(count)});
  }
  Elements(const Elements&) = delete;
  Elements& operator=(const Elements&) = delete;
  ~Elements() { heap::keepAlive(array_); }

  explicit operator bool() const { return isValid_; }

 private:
  static int64_t lengthOf(Array* array) { return array == nullptr ? 0 : array->length() * sizeof(Stored) / sizeof(T); }

  Array* array_;
  bool isValid_ = false;
};

using ByteRange = Elements<uint8_t>;
using Latin1 = ByteRange;
using Chars = Elements<uint16_t>;
using Utf16 = Elements<uint16_t, uint8_t>;

// Whether writing `to` from its start would overwrite a part of `from` that is yet to be read.
inline bool runsInto(std::span<const uint8_t> to, std::span<const uint8_t> from) {
  return to.data() > from.data() && to.data() < from.data() + from.size();
}

inline bool overlap(std::span<const uint8_t> a, std::span<const uint8_t> b) {
  return a.data() == b.data() || runsInto(a, b) || runsInto(b, a);
}

// For a framed leaf. Its Elements pin their arrays, so the world can be stopped while `work` goes on. It may load no
// reference.
template <class Work>
void workThrough(size_t bytes, const Work& work) {
  constexpr size_t longInput = size_t{32} << 10;
  bytes < longInput ? work() : whileBlocked(work);
}

}  // namespace thresher::leaves
