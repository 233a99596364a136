// The functions that compiled code calls: see Helper.
#pragma once

namespace thresher::shark {

// For slot 0 of a code buffer.
void* helperTable();

}  // namespace thresher::shark
