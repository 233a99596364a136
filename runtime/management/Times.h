// -XX:+PrintTimes: where the process's processor time went.
#pragma once

namespace thresher {

// Samples from now on, and prints the split on standard error when the process exits.
void sampleTimes();

}  // namespace thresher
