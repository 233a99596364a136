// The compiler's use of the cache: finding an entry whose record this process bears out, and adding new ones.
// Nothing is found while the cache is not open.
#pragma once

#include "shark/cache/Product.h"
#include "shark/driver/Task.h"

namespace thresher::shark {

// For a Java thread: false if earlier runs of this program left nothing for the task's entry point.
bool mayBeCached(const Task& task);

// Installs cached code of the task's tier or better, if there is any that fits. Code that other programs made was
// shaped by their profiles, so it is tried only if the task `isDue` to be compiled otherwise.
bool recall(const Task& task, bool isDue);

void remember(const Task& task, const Record& record, const Product& product);

}  // namespace thresher::shark
