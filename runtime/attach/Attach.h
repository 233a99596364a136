// Serving the JDK's jps, jcmd, jstack and their kin. They find a VM by a file of counters in /tmp, and ask it to listen
// by SIGQUIT, so nothing runs here until one comes.
#pragma once

#include "vm/threads/Thread.h"

namespace thresher {

// For the tools' own side, when they run on Thresher.
void addAttachBuiltins();

// Called when the library has booted.
Result<void> prepareForTools(Thread& thread);

// True if the SIGQUIT that has come was a tool's, and is answered.
bool answerTool(Thread& thread);

}  // namespace thresher
