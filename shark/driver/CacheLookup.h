// The compiler's use of the cache: finding an entry whose record holds in this process, and adding new ones. Nothing is
// found while the cache is not open.
#pragma once

#include "shark/cache/CompiledMethod.h"
#include "shark/driver/Installation.h"
#include "shark/driver/Task.h"

namespace thresher::shark {

// For a Java thread: false if earlier runs of this program left nothing for the task's entry point.
bool mayBeCached(const Task& task);

// Adds cached code of the task's tier or better to the batch, if there is any that fits. Code that other programs made
// was shaped by their profiles, so it is tried only if the task `isDue` to be compiled otherwise.
bool findCachedCode(const Task& task, bool isDue, InstallationBatch& batch);

void addToCache(const Task& task, const Record& record, const CompiledMethod& compiled);

}  // namespace thresher::shark
