// The compiler's use of the cache: finding an entry whose record this process bears out, and adding new ones.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "shark/cache/Product.h"
#include "shark/driver/Task.h"

namespace thresher::shark {

// As the settings say. The rest of this does nothing while it is not open.
void openCache();
bool isCacheOpen();

// For a Java thread: false if earlier runs of this program left nothing for the task's entry point.
bool mayBeCached(const Task& task);

// Installs cached code of the task's tier or better, if there is any that fits. Code that other programs made was
// shaped by their profiles, so it is tried only if the task `isDue` to be compiled otherwise.
bool recall(const Task& task, bool isDue);

void remember(const Task& task, const Record& record, const Product& product);

// The latest that this program left, or empty. Only while the cache is open.
std::string recallClassList();
void rememberClassList(std::string_view list);

// These touch no heap, and may take long.
size_t unwrittenCacheBytes();
void flushCache(bool isLast);

}  // namespace thresher::shark
