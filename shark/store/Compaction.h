// Keeps a cache to few files and within its size. New packs are in place before the old ones go, so a process that is
// killed leaves only duplicates, which the next compaction drops.
#pragma once

#include <cstddef>
#include <cstdint>

#include "shark/store/Folder.h"

namespace thresher::shark {

// Of one key, for one program.
constexpr size_t mostVersions = 12;

// Does nothing while another process is compacting.
void compact(const Folder& folder, uint64_t sizeLimit);

}  // namespace thresher::shark
