// HPROF's records: big-endian numbers, and addresses as identifiers.
#pragma once

#include <cstdint>
#include <cstdio>
#include <span>
#include <string_view>

#include "vm/classfile/BasicType.h"
#include "vm/support/Bits.h"

namespace thresher {

class HprofWriter {
 public:
  static constexpr uint32_t idBytes = sizeof(void*);

  explicit HprofWriter(FILE* file) : file_(file) {}

  void number(uint64_t value, size_t bytes) {
    forEachBigEndianByte(value, bytes, [&](uint8_t byte) { putc_unlocked(byte, file_); });
  }
  void u1(uint8_t value) { number(value, 1); }
  void u2(uint16_t value) { number(value, 2); }
  void u4(uint32_t value) { number(value, 4); }
  void id(const void* address) { number(reinterpret_cast<uintptr_t>(address), idBytes); }
  void text(std::string_view bytes) { fwrite_unlocked(bytes.data(), 1, bytes.size(), file_); }
  void type(BasicType type) { u1(type == BasicType::Reference ? 2 : static_cast<uint8_t>(type)); }

  void beginRecord(uint8_t tag, uint64_t length) {
    u1(tag);
    u4(0);  // microseconds since the header
    u4(length);
  }

  // The heap's parts go in segments, whose lengths are filled in as they end.
  void beginPart(uint8_t tag, uint64_t mostBytes) {
    constexpr uint8_t segmentTag = 0x1C;
    constexpr uint64_t segmentBytes = uint64_t{1} << 28;
    bound_ += mostBytes;
    if (segment_ >= 0 && bound_ > segmentBytes) endSegment();
    if (segment_ < 0) {
      beginRecord(segmentTag, 0);
      segment_ = ftello(file_);
      bound_ = mostBytes;
    }
    u1(tag);
  }

  void endSegment() {
    const off_t end = ftello(file_);
    hasFailed_ |= fseeko(file_, segment_ - 4, SEEK_SET) != 0;
    u4(end - segment_);
    hasFailed_ |= fseeko(file_, end, SEEK_SET) != 0;
    segment_ = -1;
  }

  [[nodiscard]] bool hasFailed() const { return hasFailed_ || ferror_unlocked(file_) != 0; }

 private:
  FILE* file_;
  off_t segment_ = -1;  // where the open one's contents start
  uint64_t bound_ = 0;
  bool hasFailed_ = false;
};

}  // namespace thresher
