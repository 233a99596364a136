// /tmp/hsperfdata_<user>/<pid>, by which tools know of a VM. Thresher's holds only texts that never change.
#pragma once

namespace thresher::attach {

// Writes the file, to be removed at exit. Without a safe place for it the VM goes unlisted, in silence.
void publishCounters();

}  // namespace thresher::attach
