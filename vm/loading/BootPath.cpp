#include "vm/loading/BootPath.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <mutex>
#include <string>

#include "vm/loading/Loader.h"
#include "vm/loading/Modules.h"
#include "vm/loading/ReadAhead.h"
#include "vm/objects/Names.h"
#include "vm/objects/Release.h"
#include "vm/support/Bits.h"
#include "vm/support/Fatal.h"
#include "vm/support/Settings.h"
#include "vm/support/Split.h"

namespace thresher {
namespace {

class JdkLibrary {
 public:
  explicit JdkLibrary(std::string_view name)
      : handle_(dlopen(fmt::format("{}/lib/lib{}.so", settings.javaHome, name).c_str(), RTLD_LAZY)) {
    if (handle_ == nullptr) fatal("cannot open the JDK's lib{}: {}", name, dlerror());
  }

  [[nodiscard]] void* handle() const { return handle_; }

  template <class Function>
  Function* find(const char* name) const {
    void* function = dlsym(handle_, name);
    if (function == nullptr) fatal("the JDK lacks {}", name);
    return reinterpret_cast<Function*>(function);
  }

 private:
  void* handle_;
};

class Image {
 public:
  Image() {
    const std::string path = settings.javaHome + "/lib/modules";
    int32_t error = 0;
    image_ = library_.find<void*(const char*, int32_t*)>("JIMAGE_Open")(path.c_str(), &error);
    if (image_ == nullptr) fatal("cannot open the run-time image {}", path);
  }

  [[nodiscard]] std::optional<std::vector<uint8_t>> read(const std::string& module, const std::string& file) const {
    int64_t size = 0;
    const int64_t location = find_(image_, module.c_str(), "9.0", file.c_str(), &size);
    if (location == 0) return std::nullopt;
    std::vector<uint8_t> bytes(size);
    get_(image_, location, bytes.data(), size);
    return bytes;
  }

 private:
  using Find = int64_t(void* image, const char* module, const char* version, const char* name, int64_t* size);
  using Get = int64_t(void* image, int64_t location, uint8_t* buffer, int64_t size);

  JdkLibrary library_{"jimage"};
  Find* find_ = library_.find<Find>("JIMAGE_FindResource");
  Get* get_ = library_.find<Get>("JIMAGE_GetResource");
  void* image_;
};

struct Zip {
  using Open = void*(const char* path, char** message);
  using Find = void*(void* archive, const char* name, int32_t* size, int32_t* nameLength);
  using Read = uint8_t(void* archive, void* entry, uint8_t* buffer, char* name);

  JdkLibrary library{"zip"};
  Open* open = library.find<Open>("ZIP_Open");
  Find* find = library.find<Find>("ZIP_FindEntry");
  Read* read = library.find<Read>("ZIP_ReadEntry");
};

const Zip& zip() {
  static const Zip functions;
  return functions;
}

// A directory or an archive. One that is neither holds nothing.
class PathEntry {
 public:
  explicit PathEntry(std::string path) : path_(std::move(path)) {}

  [[nodiscard]] std::string_view path() const { return path_; }

  std::optional<std::vector<uint8_t>> read(const std::string& file) {
    std::call_once(opened_, [&] {
      std::error_code ignored;
      char* message = nullptr;
      if (std::filesystem::is_regular_file(path_, ignored)) archive_ = zip().open(path_.c_str(), &message);
    });
    return archive_ != nullptr ? readFromArchive(file) : readFromDirectory(file);
  }

 private:
  [[nodiscard]] std::optional<std::vector<uint8_t>> readFromArchive(const std::string& file) const {
    int32_t size = 0;
    int32_t nameLength = 0;
    void* entry = zip().find(archive_, file.c_str(), &size, &nameLength);
    if (entry == nullptr || size < 0) return std::nullopt;
    std::vector<uint8_t> bytes(size);
    std::string name(nameLength, '\0');
    if (zip().read(archive_, entry, bytes.data(), name.data()) == 0) return std::nullopt;
    return bytes;
  }

  [[nodiscard]] std::optional<std::vector<uint8_t>> readFromDirectory(const std::string& file) const {
    const std::string path = path_ + "/" + file;
    std::error_code error;
    const uintmax_t size = std::filesystem::file_size(path, error);
    if (error || size > INT32_MAX) return std::nullopt;
    std::vector<uint8_t> bytes(size);
    std::ifstream stream(path, std::ios::binary);
    if (!stream.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(size))) return std::nullopt;
    return bytes;
  }

  std::string path_;
  std::once_flag opened_;
  void* archive_ = nullptr;
};

class SearchPath {
 public:
  // `paths` are separated by colons.
  void append(std::string_view paths) {
    const std::scoped_lock guard(lock_);
    for (const std::string_view path : split(paths, ':')) entries_.push_back(new PathEntry(std::string(path)));
  }

  std::optional<BootClass> read(const std::string& file) {
    std::unique_lock guard(lock_);
    const std::vector<PathEntry*> entries = entries_;
    guard.unlock();
    for (PathEntry* entry : entries) {
      if (auto bytes = entry->read(file)) return BootClass{std::move(*bytes), entry->path()};
    }
    return std::nullopt;
  }

 private:
  std::mutex lock_;
  std::vector<PathEntry*> entries_;
};

struct BootPath {
  Image image;
  std::map<std::string, SearchPath> patches;
  SearchPath appended;
};

BootPath* bootPath = nullptr;

const Module& moduleToSearch(std::string_view className) {
  if (!isJavaBaseDefined()) return javaBase();
  Loader& loader = bootLoader();
  const std::scoped_lock guard(classLock());
  const auto package = loader.packages.find(packageOf(className));
  return package == loader.packages.end() ? loader.unnamedModule : *package->second.module;
}

}  // namespace

uint16_t releaseOfImage() {
  constexpr size_t majorOffset = 6;
  const auto bytes = Image().read("java.base", "java/lang/Object.class");
  if (!bytes || bytes->size() < majorOffset + 2) fatal("the JDK at {} has no java.lang.Object", settings.javaHome);
  return readU16(&(*bytes)[majorOffset]) - Release::classVersionBase;
}

void* zipLibrary() { return zip().library.handle(); }

void openBootPath() {
  bootPath = new BootPath;
  for (const std::string& paths : settings.bootClassPath) bootPath->appended.append(paths);
  for (const std::string& patch : settings.patchModules) {
    const size_t equals = patch.find('=');
    bootPath->patches[patch.substr(0, equals)].append(std::string_view(patch).substr(equals + 1));
  }
}

bool isArchive(const std::string& path) {
  char* message = nullptr;
  return zip().open(path.c_str(), &message) != nullptr;
}

void appendToBootPath(std::string_view path) { bootPath->appended.append(path); }

std::optional<BootClass> readBootClass(std::string_view name) {
  // No class has such a name, and as a path it could lead out of a directory.
  if (name.find('.') != std::string_view::npos) return std::nullopt;
  const std::string file = std::string(name) + ".class";
  const Module& module = moduleToSearch(name);
  if (!module.isNamed()) return bootPath->appended.read(file);
  if (const auto patch = bootPath->patches.find(module.name); patch != bootPath->patches.end()) {
    if (auto found = patch->second.read(file)) return found;
  }
  const std::string_view source = &module == &javaBase() ? "jrt:/java.base" : std::string_view(module.location);
  if (auto parsed = takeClassFile(module.name, name)) return BootClass{{}, source, std::move(parsed)};
  auto bytes = bootPath->image.read(module.name, file);
  if (!bytes) return std::nullopt;
  return BootClass{std::move(*bytes), source};
}

std::optional<std::vector<uint8_t>> readFromImage(const std::string& module, std::string_view name) {
  return bootPath->image.read(module, std::string(name) + ".class");
}

}  // namespace thresher
