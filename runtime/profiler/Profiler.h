// Shows what the VM is doing: to perf, to gdb, and by its own sampler. Each observes compiled code through
// vm/code/Observers.h, and costs nothing unless its option is given.
#pragma once

namespace thresher {

// Starts those that the options ask for. The heap exists, and no Java has run.
void startProfilers();

}  // namespace thresher
