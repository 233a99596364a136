// Reads a class file's big-endian numbers in order. Running past the end throws Truncated, which whoever made the
// reader catches, so that the code between reads like the format's definition.
#pragma once

#include <cstdint>

#include "vm/classfile/ClassFile.h"
#include "vm/support/Bits.h"

namespace thresher {

class Reader {
 public:
  struct Truncated {};

  explicit Reader(Bytes bytes) : at_(bytes.data()), end_(bytes.data() + bytes.size()) {}

  [[nodiscard]] Bytes rest() const { return {at_, end_}; }
  [[nodiscard]] bool atEnd() const { return at_ == end_; }

  // Call it before making room for a count that the file gives.
  void expect(size_t size) const {
    if (size > static_cast<size_t>(end_ - at_)) [[unlikely]]
      throw Truncated{};
  }

  Bytes take(size_t size) {
    expect(size);
    at_ += size;
    return {at_ - size, size};
  }
  uint8_t u8() { return take(1)[0]; }
  uint16_t u16() { return readU16(take(2).data()); }
  uint32_t u32() { return readU32(take(4).data()); }

 private:
  const uint8_t* at_;
  const uint8_t* end_;
};

}  // namespace thresher
