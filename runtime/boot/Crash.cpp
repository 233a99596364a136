#include "runtime/boot/Crash.h"

#include <execinfo.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>

#include "runtime/natives/Traces.h"
#include "runtime/options/Options.h"
#include "shark/Shark.h"
#include "vm/classes/Class.h"
#include "vm/library/Library.h"
#include "vm/library/Values.h"
#include "vm/support/ExpendableReading.h"
#include "vm/threads/MappedFaults.h"

namespace thresher {
namespace {

constexpr int framesShown = 64;
constexpr unsigned secondsForReport = 10;

void printJavaStack(FILE* out, const Thread& thread) {
  int left = framesShown;
  walkFrames(thread.topFrame, [&](Method& method, int32_t bci) {
    fmt::print(out, "\tat {}\n", describeFrame({&method, bci}));
    return --left > 0;
  });
  if (left == 0) fmt::print(out, "\t...\n");
}

[[noreturn]] void abortQuietly() {
  if (options.abortHook != nullptr) options.abortHook();
  std::signal(SIGABRT, SIG_DFL);
  std::abort();
}

// Little of this is safe in a handler, but there is nothing left to lose: a second fault or the alarm ends it.
[[noreturn]] void report(int signal, const siginfo_t* details) {
  std::signal(signal, SIG_DFL);
  std::signal(SIGALRM, SIG_DFL);
  alarm(secondsForReport);
  fmt::print(stderr, "#\n# Thresher received the fatal signal SIG{}", sigabbrev_np(signal));
  if (details->si_code > 0) fmt::print(stderr, " at address {}", details->si_addr);
  fmt::print(stderr, ", pid={}, tid={}\n#\nNative stack:\n", getpid(), gettid());
  std::array<void*, framesShown> frames{};
  backtrace_symbols_fd(frames.data(), backtrace(frames.data(), framesShown), STDERR_FILENO);
  if (const Thread* thread = Thread::current()) {
    Object* name = thread->object == nullptr ? nullptr : library::Thread_name.get(*thread->object);
    fmt::print(stderr, "Java stack of \"{}\":\n", name == nullptr ? "" : toUtf8(*name));
    printJavaStack(stderr, *thread);
  }
  const std::string compiling = shark::describeCompilations();
  fmt::print(stderr, "Being compiled: {}\n", compiling.empty() ? "nothing" : compiling);
  abortQuietly();
}

void handleFault(int signal, siginfo_t* details, void* /*context*/) {
  const int saved = errno;
  if (signal != SIGBUS || details->si_code != BUS_ADRERR) report(signal, details);
  if (!ExpendableReading::absorbFault(details->si_addr)) {
    Thread* thread = Thread::current();
    if (thread == nullptr || !absorbMappedFault(*thread, details->si_addr)) report(signal, details);
  }
  errno = saved;
}

}  // namespace

void installCrashHandlers() {
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT}) {
    struct sigaction action{};
    if (sigaction(signal, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) continue;
    action.sa_sigaction = handleFault;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    sigaction(signal, &action, nullptr);
  }
}

void abortInNativeMethod(Thread& thread, const char* message) {
  fmt::print("FATAL ERROR in native method: {}\n", message);
  printJavaStack(stdout, thread);
  std::fflush(stdout);
  abortQuietly();
}

void exitAfterFailedBoot(Thread& thread) {
  fmt::print("Error occurred during initialization of VM\n");
  const char* introduction = "";
  for (Object* throwable = thread.exception; throwable != nullptr; introduction = "Caused by: ") {
    Object* message = library::Throwable_detailMessage.get(*throwable);
    fmt::print("{}{}{}\n", introduction, throwable->type().externalName(),
               message == nullptr ? "" : ": " + toUtf8(*message));
    for (int32_t i = 0; i < library::Throwable_depth.get(*throwable); i++) {
      fmt::print("\tat {}\n", describeFrame(stackTraceEntry(*throwable, i)));
    }
    Object* cause = library::Throwable_cause.get(*throwable);
    throwable = cause == throwable ? nullptr : cause;
  }
  std::exit(1);
}

}  // namespace thresher
