// The process's one store of cached code: which folders it uses, its log, and the entry that is not code.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace thresher::shark {

class Store;

// As the settings say.
void openCache();
bool isCacheOpen();
// Only while the cache is open.
Store& cacheStore();

// For -XX:+SharkPrintCache.
void logCache(std::string_view line);

// The latest that this program left, or empty. Only while the cache is open.
std::string loadClassList();
std::string loadClassFiles();
// The files are left out of a cache that other users can read, or in which they would crowd out the code.
void storeClassList(std::string_view list, std::string_view files);

// These touch no heap, and may take long.
size_t unwrittenCacheBytes();
void flushCache(bool isLast);

}  // namespace thresher::shark
