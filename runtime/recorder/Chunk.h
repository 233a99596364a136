// One file of a recording. It is a header, and then events; two kinds of them hold the types and the constants. After
// each checkpoint the header describes a whole file, which a stream can read while it grows.
#pragma once

#include <string>

#include "runtime/recorder/Schema.h"

namespace thresher::recorder {

class Chunk {
 public:
  enum class Ending : uint8_t { No, Yes, Final };

  // Ticks are nanoseconds of the monotonic clock.
  Chunk(std::string path, int64_t startTicks, int64_t startEpochNanos);
  Chunk(const Chunk&) = delete;
  Chunk& operator=(const Chunk&) = delete;
  ~Chunk();

  void write(std::string_view events);
  void writeTypes(std::string_view descriptor, uint64_t version, int64_t ticks);
  // If anything could not be written, the file stays as it was at the last checkpoint, and a warning says so.
  void writeCheckpoint(std::string_view pools, int64_t ticks, const Schema& schema, Ending ending);
  [[nodiscard]] uint64_t size() const { return size_; }

 private:
  Buffer beginCheckpoint(int64_t ticks, uint8_t kind);
  [[nodiscard]] Buffer header(uint64_t size, int64_t ticks, Ending ending) const;
  void writeAt(uint64_t position, std::string_view bytes);
  void fail();

  std::string path_;
  int file_;
  int64_t startTicks_;
  int64_t startEpochNanos_;
  uint64_t size_ = 0;
  uint64_t typesPosition_ = 0;
  uint64_t typesVersion_ = 0;
  uint64_t checkpointPosition_ = 0;
  uint8_t generation_ = 1;
  bool hasFailed_ = false;
  uint64_t wholeSize_ = 0;  // as the header says
};

}  // namespace thresher::recorder
