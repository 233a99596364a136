// /tmp/hsperfdata_<user>/<pid>, by which tools know of a VM.
#pragma once

namespace thresher::attach {

// Writes the file, to be removed at exit. Without a safe place for it the VM goes unlisted, in silence.
void publishCounters();
// Brings its numbers up to date, on the same thread. False if there is no file.
bool refreshCounters();

}  // namespace thresher::attach
