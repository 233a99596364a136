#include "runtime/management/ThreadDump.h"

#include "runtime/natives/Traces.h"
#include "vm/library/Library.h"
#include "vm/library/Values.h"
#include "vm/threads/Threads.h"

namespace thresher {

void printThreadDump(Thread& thread) {
  std::string text;
  withThreadsPaused(&thread, [&](std::span<Thread* const> threads) {
    for (Thread* other : threads) {
      if (other->object == nullptr) continue;
      text += fmt::format("\"{}\"\n", toUtf8(*library::Thread_name.get(*other->object)));
      for (const TraceEntry frame : captureTrace(*other)) text += fmt::format("\tat {}\n", describeFrame(frame));
    }
  });
  fmt::print("{}", text);
  std::fflush(stdout);
}

}  // namespace thresher
