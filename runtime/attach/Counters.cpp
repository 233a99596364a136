// The layout is version 2.0 of jvmstat's, which the JDK's sun.jvmstat.perfdata package reads.
#include "runtime/attach/Counters.h"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <pwd.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <bit>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <mutex>
#include <string>
#include <vector>

#include <sys/mman.h>
#include <atomic>
#include "runtime/attach/Figures.h"
#include "runtime/options/Options.h"
#include "vm/support/Bits.h"
#include "vm/support/Pages.h"

namespace thresher::attach {
namespace {

struct Prologue {
  std::array<uint8_t, 4> magic{0xCA, 0xFE, 0xC0, 0xC0};
  uint8_t isLittleEndian = std::endian::native == std::endian::little;
  uint8_t majorVersion = 2;
  uint8_t minorVersion = 0;
  uint8_t isReady = 1;
  uint32_t bytesUsed;
  uint32_t bytesThatDidNotFit = 0;
  uint64_t timeOfChange = 0;
  uint32_t firstEntry = sizeof(Prologue);
  uint32_t entryCount;
};

// Its name and its text follow, each with a zero.
struct TextEntry {
  uint32_t size;
  uint32_t nameOffset = sizeof(TextEntry);
  uint32_t textSize;
  char type = 'B';
  uint8_t isSupported = 1;
  uint8_t unit = 5;         // text
  uint8_t variability = 1;  // constant
  uint32_t textOffset;
};

std::string bytesOf(const auto& record) { return {reinterpret_cast<const char*>(&record), sizeof record}; }

std::string textEntry(const std::string& name, const std::string& text) {
  const auto textOffset = static_cast<uint32_t>(sizeof(TextEntry) + name.size() + 1);
  const auto textSize = static_cast<uint32_t>(text.size() + 1);
  const auto size = static_cast<uint32_t>(alignUp(textOffset + textSize, 8));
  std::string entry = bytesOf(TextEntry{.size = size, .textSize = textSize, .textOffset = textOffset});
  entry.append(name).append(1, '\0').append(text).resize(size);
  return entry;
}

// Its name and its value follow.
struct NumberEntry {
  uint32_t size;
  uint32_t nameOffset = sizeof(NumberEntry);
  uint32_t length = 0;
  char type = 'J';
  uint8_t isSupported = 1;
  uint8_t unit = 1;         // none
  uint8_t variability = 3;  // variable
  uint32_t valueOffset;
};

std::string numberEntry(const std::string& name) {
  const auto valueOffset = static_cast<uint32_t>(alignUp(sizeof(NumberEntry) + name.size() + 1, 8));
  std::string entry = bytesOf(NumberEntry{.size = valueOffset + 8, .valueOffset = valueOffset});
  entry.append(name).resize(valueOffset + 8);
  return entry;
}

// `places` gets the offset of each figure's value.
std::string counters(std::vector<size_t>& places) {
  std::vector<std::pair<std::string, std::string>> texts{
      {"sun.rt.javaCommand", options.property("sun.java.command")},
      {"sun.rt.jvmCapabilities", options.disableAttach ? "00" : "10"},
      {"java.rt.vmArgs", fmt::to_string(fmt::join(options.arguments, " "))},
      {"java.rt.vmFlags", ""},
  };
  for (const std::string name : {"java.vm.name", "java.vm.vendor", "java.vm.version", "java.vm.info", "java.home"}) {
    texts.emplace_back("java.property." + name, options.property(name));
  }
  std::string entries;
  for (const auto& [name, text] : texts) entries += textEntry(name, text);
  for (const auto& [name, value] : currentFigures()) {
    entries += numberEntry(std::string(name));
    places.push_back(sizeof(Prologue) + entries.size() - sizeof value);
  }
  const Prologue prologue{.bytesUsed = static_cast<uint32_t>(sizeof(Prologue) + entries.size()),
                          .entryCount = static_cast<uint32_t>(texts.size() + places.size())};
  std::string file = bytesOf(prologue) + entries;
  file.resize(alignUp(file.size(), pageSize()));  // or HotSpot will not map it
  return file;
}

std::string usersFolder() {
  std::array<char, 4096> room{};
  passwd user{};
  passwd* found = nullptr;
  getpwuid_r(geteuid(), &user, room.data(), room.size(), &found);
  return "/tmp/hsperfdata_" + (found != nullptr ? user.pw_name : std::to_string(geteuid()));
}

// Any user may have created the folder first, so its owner and mode are checked.
DIR* openPrivately(const std::string& path) {
  mkdir(path.c_str(), S_IRWXU);
  const int folder = open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (folder < 0) return nullptr;
  struct stat status{};
  if (fstat(folder, &status) == 0 && status.st_uid == geteuid() && (status.st_mode & (S_IWGRP | S_IWOTH)) == 0) {
    return fdopendir(folder);
  }
  close(folder);
  return nullptr;
}

// A VM that was killed leaves its file. One that lives in another container, under any id, holds a lock on its own.
void removeLeftovers(DIR& folder) {
  while (const dirent* entry = readdir(&folder)) {
    char* rest = nullptr;
    const auto process = static_cast<pid_t>(std::strtol(entry->d_name, &rest, 10));
    if (*rest != '\0' || process <= 0 || (process != getpid() && (kill(process, 0) == 0 || errno != ESRCH))) continue;
    const int file = openat(dirfd(&folder), entry->d_name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (file < 0) continue;
    if (flock(file, LOCK_EX | LOCK_NB) == 0) unlinkat(dirfd(&folder), entry->d_name, 0);
    close(file);
  }
}

// The process may exit while another thread is writing the file.
struct Publication {
  std::mutex lock;
  std::string folder;  // empty until it is written
  bool isOver = false;
  char* mapping = nullptr;
  std::vector<size_t> places;

  void withdraw() {
    isOver = true;
    if (!folder.empty()) unlink(fmt::format("{}/{}", folder, getpid()).c_str());
  }
};

Publication& publication = *new Publication;

[[gnu::destructor]] void withdrawAtExit() {
  const std::scoped_lock guard(publication.lock);
  publication.withdraw();
}

}  // namespace

void publishCounters() {
  const std::scoped_lock guard(publication.lock);
  if (publication.isOver) return;
  const std::string path = usersFolder();
  DIR* folder = openPrivately(path);
  if (folder == nullptr) return;
  removeLeftovers(*folder);
  const int file =
      openat(dirfd(folder), std::to_string(getpid()).c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
  closedir(folder);
  if (file < 0) return;
  publication.folder = path;
  flock(file, LOCK_EX | LOCK_NB);
  const std::string contents = counters(publication.places);
  if (write(file, contents.data(), contents.size()) != static_cast<ssize_t>(contents.size()))
    return publication.withdraw();
  void* mapping = mmap(nullptr, contents.size(), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (mapping != MAP_FAILED) publication.mapping = static_cast<char*>(mapping);
}

bool refreshCounters() {
  if (publication.mapping == nullptr) return false;
  for (size_t i = 0; const auto& [name, value] : currentFigures())
    reinterpret_cast<std::atomic<int64_t>*>(publication.mapping + publication.places[i++])
        ->store(value, std::memory_order_relaxed);
  return true;
}

}  // namespace thresher::attach
