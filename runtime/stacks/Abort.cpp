#include "runtime/stacks/Abort.h"

#include <csignal>
#include <cstdlib>

#include "runtime/options/Options.h"
#include "runtime/stacks/Traces.h"
#include "vm/support/Print.h"

namespace thresher {

void printJavaStack(FILE* out, const Thread& thread) {
  constexpr int framesShown = 64;
  int left = framesShown;
  walkFrames(thread.topFrame, [&](Method& method, int32_t bci) {
    printTo(out, "\tat {}\n", describeFrame({&method, bci}));
    return --left > 0;
  });
  if (left == 0) printTo(out, "\t...\n");
}

void abortQuietly() {
  if (options.abortHook != nullptr) options.abortHook();
  std::signal(SIGABRT, SIG_DFL);
  std::abort();
}

void abortInNativeMethod(Thread& thread, const char* message) {
  printTo(stdout, "FATAL ERROR in native method: {}\n", message);
  printJavaStack(stdout, thread);
  std::fflush(stdout);
  abortQuietly();
}

}  // namespace thresher
