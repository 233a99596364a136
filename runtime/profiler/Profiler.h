// Showing what the VM is doing: to perf, to gdb, and by its own sampler.
#pragma once

namespace thresher {

// Starts those that the options ask for. The heap exists, and no Java has run.
void startProfilers();

}  // namespace thresher
