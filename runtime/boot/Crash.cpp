#include "runtime/boot/Crash.h"

#include <execinfo.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>

#include "runtime/boot/SignalChain.h"
#include "runtime/options/Options.h"
#include "runtime/stacks/Abort.h"
#include "runtime/stacks/Traces.h"
#include "shark/driver/Shark.h"
#include "vm/library/Backtrace.h"
#include "vm/objects/Class.h"
#include "vm/objects/Library.h"
#include "vm/objects/StringContents.h"
#include "vm/support/Machine.h"
#include "vm/support/Print.h"
#include "vm/support/TruncationGuard.h"
#include "vm/threads/MappedFaults.h"

namespace thresher {
namespace {

constexpr int nativeFramesShown = 64;
constexpr unsigned secondsForReport = 10;

void describeCrash(FILE* out, int signal, const siginfo_t* details) {
  settings.verifyHeap = false;  // the thread may be safe, and its name is wanted all the same
  printTo(out, "#\n# Thresher received the fatal signal SIG{}", sigabbrev_np(signal));
  if (details->si_code > 0) printTo(out, " at address {}", details->si_addr);
  printTo(out, ", pid={}, tid={}\n#\nNative stack:\n", getpid(), gettid());
  std::array<void*, nativeFramesShown> frames{};
  backtrace_symbols_fd(frames.data(), backtrace(frames.data(), nativeFramesShown), fileno(out));
  if (const Thread* thread = Thread::current()) {
    Object* name = thread->object == nullptr ? nullptr : library::Thread_name.get(*thread->object);
    printTo(out, "Java stack of \"{}\":\n", name == nullptr ? "" : toUtf8(*name));
    printJavaStack(out, *thread);
  }
  const std::string compiling = shark::describeCompilations();
  printTo(out, "Being compiled: {}\n", compiling.empty() ? "nothing" : compiling);
}

// Null if there is no place for it. Only a file that the user has named is written over.
FILE* createErrorFile() {
  const std::string usual = withProcessId("hs_err_pid%p.log");
  const std::pair<std::string, int> choices[] = {
      {withProcessId(options.errorFile), O_TRUNC}, {"./" + usual, O_EXCL}, {"/tmp/" + usual, O_EXCL}};
  for (const auto& [path, flag] : choices) {
    const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | flag, S_IRUSR | S_IWUSR);
    if (file < 0) continue;
    printTo(stderr, "# An error report file is saved as {}\n", path);
    return fdopen(file, "w");
  }
  return nullptr;
}

// Little of this is safe in a handler, but there is nothing left to lose: a second fault or the alarm ends it.
[[noreturn]] void report(int signal, const siginfo_t* details) {
  std::signal(signal, SIG_DFL);
  std::signal(SIGALRM, SIG_DFL);
  alarm(secondsForReport);
  if (FILE* file = createErrorFile()) {
    std::setvbuf(file, nullptr, _IONBF, 0);
    describeCrash(file, signal, details);
    printTo(file, "\nvm_info: {} {}\njvm_args: {}\njava_command: {}\n\nDynamic libraries:\n{}",
            options.property("java.vm.name"), options.property("java.vm.version"), fmt::join(options.arguments, " "),
            options.property("sun.java.command"), readFile("/proc/self/maps").value_or(""));
  }
  describeCrash(stderr, signal, details);
  abortQuietly();
}

bool absorbFault(int signal, const siginfo_t& details) {
  if (signal != SIGBUS || details.si_code != BUS_ADRERR) return false;
  Thread* thread = Thread::current();
  return TruncationGuard::absorbFault(details.si_addr) ||
         (thread != nullptr && absorbMappedFault(*thread, details.si_addr));
}

void handleFault(int signal, siginfo_t* details, void* context) {
  const int saved = errno;
  if (!absorbFault(signal, *details) && !passToHost(signal, details, context)) report(signal, details);
  errno = saved;
}

}  // namespace

void installCrashHandlers() {
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT}) {
    // The VM needs only SIGBUS. The host's other handlers stay in place.
    struct sigaction present{};
    sigaction(signal, nullptr, &present);
    if (signal == SIGBUS || present.sa_handler == SIG_DFL) installChained(signal, handleFault, SA_ONSTACK);
  }
}

void exitAfterFailedBoot(Thread& thread) {
  printTo(stdout, "Error occurred during initialization of VM\n");
  const char* introduction = "";
  for (Object* throwable = thread.exception; throwable != nullptr; introduction = "Caused by: ") {
    Object* message = library::Throwable_detailMessage.get(*throwable);
    printTo(stdout, "{}{}{}\n", introduction, throwable->type().externalName(),
            message == nullptr ? "" : ": " + toUtf8(*message));
    for (int32_t i = 0; i < library::Throwable_depth.get(*throwable); i++) {
      printTo(stdout, "\tat {}\n", describeFrame(stackTraceEntry(*throwable, i)));
    }
    Object* cause = library::Throwable_cause.get(*throwable);
    throwable = cause == throwable ? nullptr : cause;
  }
  std::exit(1);
}

}  // namespace thresher
