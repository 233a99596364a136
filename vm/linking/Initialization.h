// Linking (JVMS 5.4) and initialising (JVMS 5.5) a class that has been loaded.
#pragma once

#include "vm/objects/Class.h"
#include "vm/support/Result.h"

namespace thresher {

Result<void> linkClass(Thread& thread, Class& type);
// Returns once the class is initialised, or at once if this thread is initialising it.
Result<void> initializeClass(Thread& thread, Class& type);

}  // namespace thresher
