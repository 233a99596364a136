// The collector's side of java.lang.ref: cleared references wait in a list, linked through `discovered`, for the
// library's handler thread.
#pragma once

namespace thresher {

class Object;

namespace heap {

// Called once the library's well-known fields are found, before the first Reference is allocated.
void enableReferences();

Object* takePendingReferences();
bool hasPendingReferences();
// The caller is in the safe state.
void awaitPendingReferences();

}  // namespace heap
}  // namespace thresher
