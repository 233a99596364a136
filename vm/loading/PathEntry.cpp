#include "vm/loading/PathEntry.h"

#include <filesystem>
#include <fstream>

#include "vm/loading/JdkLibrary.h"

namespace thresher {
namespace {

struct Zip {
  using Open = void*(const char* path, char** message);
  using Find = void*(void* archive, const char* name, int32_t* size, int32_t* nameLength);
  using Read = uint8_t(void* archive, void* entry, uint8_t* buffer, char* name);

  JdkLibrary library{"zip"};
  Open* open = library.find<Open>("ZIP_Open");
  Find* find = library.find<Find>("ZIP_FindEntry");
  Read* read = library.find<Read>("ZIP_ReadEntry");
  void (*close)(void* archive) = library.find<void(void*)>("ZIP_Close");
};

const Zip& zip() {
  static const Zip functions;
  return functions;
}

// Null if it is none. libzip's first call makes its lock, and must not race.
void* openArchive(const std::string& path) {
  static std::mutex lock;
  const std::scoped_lock guard(lock);
  char* message = nullptr;
  return zip().open(path.c_str(), &message);
}

std::optional<std::vector<uint8_t>> readFromArchive(void* archive, const std::string& file) {
  int32_t size = 0;
  int32_t nameLength = 0;
  void* entry = zip().find(archive, file.c_str(), &size, &nameLength);
  if (entry == nullptr || size < 0) return std::nullopt;
  std::vector<uint8_t> bytes(size);
  std::string name(nameLength, '\0');
  if (zip().read(archive, entry, bytes.data(), name.data()) == 0) return std::nullopt;
  return bytes;
}

std::optional<std::vector<uint8_t>> readFile(const std::string& path) {
  std::error_code error;
  const uintmax_t size = std::filesystem::file_size(path, error);
  if (error || size > INT32_MAX) return std::nullopt;
  std::vector<uint8_t> bytes(size);
  std::ifstream stream(path, std::ios::binary);
  if (!stream.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(size))) return std::nullopt;
  return bytes;
}

}  // namespace

void* zipLibrary() { return zip().library.handle(); }

bool isArchive(const std::string& path) { return openArchive(path) != nullptr; }

PathEntry::~PathEntry() {
  if (archive_ != nullptr) zip().close(archive_);
}

std::optional<std::vector<uint8_t>> PathEntry::read(const std::string& file) {
  std::call_once(opened_, [&] {
    std::error_code ignored;
    if (std::filesystem::is_regular_file(path_, ignored)) archive_ = openArchive(path_);
  });
  return archive_ != nullptr ? readFromArchive(archive_, file) : readFile(path_ + "/" + file);
}

}  // namespace thresher
