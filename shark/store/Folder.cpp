#include "shark/store/Folder.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <system_error>

namespace thresher::shark {
namespace {

bool isTrusted(const struct stat& status) {
  return (status.st_uid == geteuid() || status.st_uid == 0) && (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

std::string absoluteVariable(const char* name) {
  const char* value = secure_getenv(name);
  return value != nullptr && value[0] == '/' ? value : "";
}

}  // namespace

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

std::string Folder::defaultPath() {
  if (const std::string caches = absoluteVariable("XDG_CACHE_HOME"); !caches.empty()) return caches + "/thresher";
  const std::string home = absoluteVariable("HOME");
  return home.empty() ? home : home + "/.cache/thresher";
}

std::string Folder::expand(std::string_view path) {
  const std::string home = absoluteVariable("HOME");
  return path.starts_with("~/") && !home.empty() ? home + std::string(path.substr(1)) : std::string(path);
}

Folder::Folder(const std::string& path, bool creates) {
  if (creates) {
    std::filesystem::path leaf = std::filesystem::path(path).lexically_normal();
    if (!leaf.has_filename()) leaf = leaf.parent_path();
    std::error_code reportedByOpen;
    std::filesystem::create_directories(leaf.parent_path(), reportedByOpen);
    mkdir(leaf.c_str(), S_IRWXU);
  }
  Descriptor directory(::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  struct stat status{};
  if (!directory || fstat(directory.get(), &status) != 0) {
    error_ = errno;
  } else if (isTrusted(status)) {
    directory_ = std::move(directory);
  }
}

std::string Folder::problem() const {
  if (error_ != 0) return std::generic_category().message(error_);
  return "another user could write to it (it must be yours or root's; see chmod go-w)";
}

std::vector<Folder::File> Folder::list(std::string_view suffix) const {
  std::vector<File> files;
  Descriptor own(openat(directory_.get(), ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  DIR* listing = own ? fdopendir(own.get()) : nullptr;
  if (listing == nullptr) return files;
  own.release();
  while (const dirent* entry = readdir(listing)) {
    struct stat status{};
    if (std::string_view(entry->d_name).ends_with(suffix) &&
        fstatat(directory_.get(), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 && S_ISREG(status.st_mode))
      files.push_back({entry->d_name, static_cast<uint64_t>(status.st_size), status.st_mtime});
  }
  closedir(listing);
  return files;
}

bool Folder::has(const std::string& name) const { return faccessat(directory_.get(), name.c_str(), F_OK, 0) == 0; }

Descriptor Folder::open(const std::string& name, int flags) const {
  constexpr mode_t mode = S_IRUSR | S_IWUSR | S_IRGRP | S_IROTH;  // the directory decides who may read
  Descriptor file(openat(directory_.get(), name.c_str(), flags | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, mode));
  struct stat status{};
  if (!file || fstat(file.get(), &status) != 0 || !S_ISREG(status.st_mode) || !isTrusted(status)) return Descriptor();
  return file;
}

bool Folder::rename(const std::string& from, const std::string& to) const {
  return renameat(directory_.get(), from.c_str(), directory_.get(), to.c_str()) == 0;
}

bool Folder::remove(const std::string& name) const {
  return unlinkat(directory_.get(), name.c_str(), 0) == 0 || errno == ENOENT;
}

bool Folder::tryLock() const { return flock(directory_.get(), LOCK_EX | LOCK_NB) == 0; }

}  // namespace thresher::shark
