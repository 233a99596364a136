// A directory or an archive of class files. The JDK's libzip reads the archives.
#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace thresher {

// As dlopen gives it.
void* zipLibrary();
bool isArchive(const std::string& path);

// One that is neither holds nothing. Thread-safe.
class PathEntry {
 public:
  explicit PathEntry(std::string path) : path_(std::move(path)) {}
  PathEntry(const PathEntry&) = delete;
  PathEntry& operator=(const PathEntry&) = delete;
  ~PathEntry();

  [[nodiscard]] std::string_view path() const { return path_; }
  std::optional<std::vector<uint8_t>> read(const std::string& file);

 private:
  std::string path_;
  std::once_flag opened_;
  void* archive_ = nullptr;
};

}  // namespace thresher
