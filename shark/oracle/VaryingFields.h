// Static final fields that have another value in each process: salts, seeds, times and addresses. Code that folded one
// would never be used again, so it is loaded like any other field.
#pragma once

#include <cstdint>

#include "vm/objects/Class.h"

namespace thresher::shark {

bool varies(const Class& holder, uint32_t offset);
// Cached code was found to have folded another value.
void noteVarying(const Class& holder, uint32_t offset);

}  // namespace thresher::shark
