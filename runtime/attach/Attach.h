// Serving the JDK's jps, jcmd, jstack and their kin. They find a VM by a file of counters in /tmp, and ask it to listen
// by SIGQUIT, so nothing runs here until one comes.
#pragma once

#include "vm/safepoints/Event.h"
#include "vm/threads/Thread.h"

namespace thresher {

// For the tools' own side, when they run on Thresher.
void addAttachBuiltins();

// The thread that takes SIGQUIT calls this first, while another boots.
void showToTools();
// Then it calls this before each wait, and waits no longer than that.
Deadline refreshForTools();

// Under -Xrs a tool's SIGQUIT would end the process, so the VM listens from the end of its boot.
Result<void> listenIfUnsignalled(Thread& thread);

// True if the SIGQUIT that has come was a tool's, and is answered.
bool answerTool(Thread& thread);

}  // namespace thresher
