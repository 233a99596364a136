// Shows the collector what each thread holds outside its native stack.
#pragma once

namespace thresher {

class Thread;

// Between these calls, the thread's fields, handles, monitors and interpreted frames are roots, and it may allocate.
void addRootsOf(Thread& thread);
void removeRootsOf(Thread& thread);

}  // namespace thresher
