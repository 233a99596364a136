// Keeping a cache to few files and within its size. New packs are in place before the old ones go, so being killed
// leaves only duplicates, which the next upkeep drops.
#pragma once

#include <cstddef>
#include <cstdint>

#include "shark/store/Folder.h"

namespace thresher::shark {

// Of one key, for one program.
constexpr size_t mostVersions = 12;

// Does nothing while another process is at it.
void keepUp(const Folder& folder, uint64_t sizeLimit);

}  // namespace thresher::shark
