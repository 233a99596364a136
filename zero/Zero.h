// Zero, the interpreter, as the rest of the VM sees it.
#pragma once

namespace thresher::zero {

// Fills in the interpreter's part of `engines`. Called before the first class is loaded.
void install();

}  // namespace thresher::zero
