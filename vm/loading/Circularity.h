// A class that is its own supertype must be refused (JVMS 5.3.5) before it is asked for again: the loader would
// recurse without end, or, if two threads entered the cycle, each would wait for the other's lock.
#pragma once

#include "vm/loading/Loader.h"

namespace thresher {

// Loads a direct supertype of the class `name`, which this thread is defining. Raises ClassCircularityError instead
// if the supertype is waiting for that class, in any thread.
Result<Class*> loadOutsideCycle(Thread& thread, Loader& loader, const Symbol* name, const Symbol* supertype);

}  // namespace thresher
