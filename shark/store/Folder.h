// The directory of a cache. Its files hold machine code, so one that another user could have written is never read.
// Every file is reached through the directory that was checked, whatever happens to the path meanwhile.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace thresher::shark {

class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  [[nodiscard]] int get() const { return number_; }
  int release() { return std::exchange(number_, -1); }
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_;
};

class Folder {
 public:
  static constexpr std::string_view packSuffix = ".shark";
  static constexpr std::string_view temporarySuffix = ".shark-draft";

  struct File {
    std::string name;
    uint64_t size;
    int64_t modified;  // seconds
  };

  // $XDG_CACHE_HOME/thresher, or ~/.cache/thresher. Empty if neither is set.
  static std::string defaultPath();
  // With a leading ~ expanded, which a shell does not do in the middle of an option.
  static std::string expand(std::string_view path);

  Folder(const std::string& path, bool creates);

  explicit operator bool() const { return static_cast<bool>(directory_); }
  // If it is not open: errno, or 0 if it is not to be trusted.
  [[nodiscard]] int error() const { return error_; }
  [[nodiscard]] std::string problem() const;

  [[nodiscard]] std::vector<File> list(std::string_view suffix) const;
  [[nodiscard]] bool has(const std::string& name) const;
  // Not open unless it is an ordinary file and to be trusted.
  [[nodiscard]] Descriptor open(const std::string& name, int flags) const;
  [[nodiscard]] bool rename(const std::string& from, const std::string& to) const;
  // True if it is gone.
  [[nodiscard]] bool remove(const std::string& name) const;
  // Until this is destroyed. False if another process has the lock.
  [[nodiscard]] bool tryLock() const;

 private:
  Descriptor directory_;
  int error_ = 0;
};

}  // namespace thresher::shark
