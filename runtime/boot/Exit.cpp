#include "runtime/boot/Exit.h"

#include <unistd.h>

#include <cstdlib>

#include "runtime/bridge/Bridge.h"
#include "runtime/jvmti/Jvmti.h"
#include "runtime/options/Options.h"
#include "shark/driver/Shark.h"
#include "vm/safepoints/Safepoints.h"
#include "vm/support/ExitHook.h"

namespace thresher {

void endVm() {
  if (isWorldHalted()) return;
  whileBlocked([] { shark::shutDown(); });
  haltTheWorld();
}

void installExitHook() {
  static const pid_t process = getpid();
  // A child that native code has forked has none of the threads.
  exitHook = [] {
    if (getpid() == process) endVm();
  };
  renewExitHook();
}

JVM_EXPORT void JVM_BeforeHalt() {}

JVM_EXPORT void JVM_Halt(jint status) {
  Thread& thread = *Thread::current();
  thread.mutator.callFromNative([&] { jvmti::announceDeath(thread); });
  endVm();
  if (options.exitHook != nullptr) options.exitHook(status);
  std::exit(status);
}

}  // namespace thresher
