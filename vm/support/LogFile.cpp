#include "vm/support/LogFile.h"

#include <cerrno>
#include <cstring>
#include <filesystem>

#include <utility>
#include "vm/support/Print.h"

namespace thresher {
namespace {

std::string archiveName(const std::string& path, uint64_t number, uint64_t count) {
  return fmt::format("{}.{:0{}}", path, number, std::to_string(count - 1).size());
}

// The first that is free, or else the oldest.
uint64_t firstArchiveNumber(const std::string& path, uint64_t count) {
  uint64_t oldest = 0;
  auto oldestTime = std::filesystem::file_time_type::max();
  for (uint64_t number = 0; number < count; number++) {
    std::error_code absent;
    const auto time = std::filesystem::last_write_time(archiveName(path, number, count), absent);
    if (absent) return number;
    if (time < oldestTime) std::tie(oldest, oldestTime) = std::pair(number, time);
  }
  return oldest;
}

}  // namespace

LogFile::LogFile(std::string path, Rotation rotation) : path_(std::move(path)), rotation_(rotation) {
  std::error_code absent;
  const std::filesystem::file_status status = std::filesystem::symlink_status(path_, absent);
  // A pipe or a device keeps its name.
  if (exists(status) && !std::filesystem::is_regular_file(path_, absent)) rotation_.fileCount = 0;
  if (path_.starts_with("/dev/") || path_.starts_with("/proc/")) rotation_.fileCount = 0;
  if (rotation_.fileCount != 0) {
    nextNumber_ = firstArchiveNumber(path_, rotation_.fileCount);
    if (exists(status)) archive();
  }
  stream_ = std::fopen(path_.c_str(), rotation_.fileCount == 0 && is_regular_file(status) ? "we" : "ae");
}

LogFile::~LogFile() {
  if (!path_.empty() && stream_ != nullptr) std::fclose(stream_);
}

void LogFile::archive() {
  std::rename(path_.c_str(), archiveName(path_, nextNumber_, rotation_.fileCount).c_str());
  nextNumber_ = (nextNumber_ + 1) % rotation_.fileCount;
}

void LogFile::warnOnce() {
  if (path_.empty() || std::exchange(hasWarned_, true)) return;
  printTo(stderr, "Thresher warning: cannot write the log {}: {}\n", path_, std::strerror(errno));
}

void LogFile::write(std::string_view line) {
  if (std::fwrite(line.data(), 1, line.size(), stream_) != line.size() || std::fflush(stream_) != 0) warnOnce();
  written_ += line.size();
  if (rotation_.fileSize != 0 && written_ >= rotation_.fileSize) rotate();
}

void LogFile::rotate() {
  if (rotation_.fileCount == 0) return;
  archive();
  written_ = 0;
  FILE* next = std::fopen(path_.c_str(), "ae");
  next == nullptr ? warnOnce() : void(std::fclose(std::exchange(stream_, next)));
}

}  // namespace thresher
