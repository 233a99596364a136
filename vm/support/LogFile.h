// Where a log's lines go: a standard stream, or a file that is renamed to <name>.0, <name>.1 and so on when it is full.
#pragma once

#include <cstdint>
#include <cstdio>
#include <string>
#include <string_view>

namespace thresher {

class LogFile {
 public:
  struct Rotation {
    uint64_t fileCount = 5;  // 0 for no rotation
    uint64_t fileSize = uint64_t{20} << 20;
  };

  explicit LogFile(FILE* standard) : stream_(standard) {}
  // A file that is there already is rotated, or else truncated. See isOpen, and errno.
  LogFile(std::string path, Rotation rotation);
  LogFile(const LogFile&) = delete;
  LogFile& operator=(const LogFile&) = delete;
  ~LogFile();

  [[nodiscard]] bool isOpen() const { return stream_ != nullptr; }
  // The first failure gets a warning.
  void write(std::string_view line);
  void rotate();

 private:
  void archive();
  void warnOnce();

  std::string path_;  // empty for a standard stream
  Rotation rotation_{0, 0};
  FILE* stream_ = nullptr;
  uint64_t written_ = 0;
  uint64_t nextNumber_ = 0;
  bool hasWarned_ = false;
};

}  // namespace thresher
