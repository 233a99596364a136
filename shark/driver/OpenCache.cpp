#include "shark/driver/OpenCache.h"

#include <fmt/core.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>

#include "shark/cache/Keys.h"
#include "shark/store/Store.h"
#include "vm/support/Print.h"
#include "vm/support/Settings.h"

namespace thresher::shark {
namespace {

Store* theStore = nullptr;

// Empty if it is not to be used. One that is missing will be made. A default that is out of reach is no one's mistake.
std::string usablePath(const std::string& path, bool isDefault) {
  if (path.empty() || path == "off") return {};
  std::error_code noWorkingDirectory;
  std::string absolute = std::filesystem::absolute(Folder::expand(path), noWorkingDirectory);
  const Folder folder(absolute, false);
  if (folder || folder.error() == ENOENT) return absolute;
  if (!isDefault || folder.error() == 0)
    printTo(stderr, "Thresher: warning: the code cache '{}' is not used: {}\n", path, folder.problem());
  return {};
}

// Options that show or bisect compilations need them to happen.
bool wantsRealCompilations() {
  return !settings.printGraph.empty() || !settings.printLlvm.empty() || !settings.printAssembly.empty() ||
         settings.printSnippets || settings.compileLimit != UINT64_MAX;
}

Digest classListKey() { return Hasher().add("classes and methods").finish(); }
Digest classFilesKey() { return Hasher().add("class files").finish(); }

std::string loadNewest(const Digest& key) {
  const std::vector<Store::Candidate> versions = theStore->find(key, false);
  if (versions.empty()) return {};
  theStore->noteUse(versions.front());
  return Store::read(versions.front()).value_or("");
}

}  // namespace

void openCache() {
  if (wantsRealCompilations() || settings.cache == "off") return;
  const bool isDefault = settings.cache.empty();
  Store::Options options{usablePath(isDefault ? Folder::defaultPath() : settings.cache, isDefault),
                         usablePath(settings.systemCache, settings.systemCache == Settings().systemCache),
                         settings.cacheSize, programHint()};
  theStore = new Store(std::move(options));
}

bool isCacheOpen() { return theStore != nullptr; }

Store& cacheStore() { return *theStore; }

void logCache(std::string_view line) {
  printTo(stdout, "[cache] {}\n", line);
  std::fflush(stdout);
}

std::string loadClassList() { return loadNewest(classListKey()); }
std::string loadClassFiles() { return loadNewest(classFilesKey()); }

void storeClassList(std::string_view list, std::string_view files) {
  theStore->add(classListKey(), 0, list);
  constexpr uint64_t leastLimitPerFileByte = 8;
  if (!files.empty() && files.size() <= settings.cacheSize / leastLimitPerFileByte && theStore->isPrivate())
    theStore->add(classFilesKey(), 0, files);
}

size_t unwrittenCacheBytes() { return theStore != nullptr ? theStore->unwrittenBytes() : 0; }

void flushCache(bool isLast) {
  if (theStore == nullptr) return;
  const std::string problem = theStore->flush(isLast);
  if (!problem.empty() && settings.printCache) logCache("new entries are not kept: " + problem);
}

}  // namespace thresher::shark
