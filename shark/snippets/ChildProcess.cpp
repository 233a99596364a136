#include "shark/snippets/ChildProcess.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <system_error>
#include "vm/support/Pages.h"

namespace thresher::shark {
namespace {

constexpr rlim_t trialSeconds = 20;
constexpr rlim_t trialBytes = rlim_t{256} << 20;
constexpr size_t longestComplaint = 4000;

void lowerLimit(decltype(RLIMIT_CPU) resource, rlim_t most) {
  rlimit limit{};
  getrlimit(resource, &limit);
  limit.rlim_cur = std::min(limit.rlim_cur, most);
  setrlimit(resource, &limit);
}

// A child that gets to its end writes a NUL last. Its status may be lost, if the program ignores SIGCHLD.
[[noreturn]] void runChild(int out, FunctionRef<std::string()> attempt) noexcept {
  dup2(out, STDOUT_FILENO);
  dup2(out, STDERR_FILENO);
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGXCPU}) std::signal(signal, SIG_DFL);
  std::atexit([] { _exit(1); });  // before any of the program's handlers can run
  rlim_t pages = 0;
  if (std::ifstream("/proc/self/statm") >> pages) lowerLimit(RLIMIT_AS, (pages * pageSize()) + trialBytes);
  lowerLimit(RLIMIT_CPU, trialSeconds);
  lowerLimit(RLIMIT_CORE, 0);
  const std::string answer = attempt().substr(0, longestComplaint);
  _exit(write(out, answer.c_str(), answer.size() + 1) < 0 ? 1 : 0);
}

}  // namespace

std::string tryInChild(FunctionRef<std::string()> attempt) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category(), "pipe");
  const pid_t child = fork();
  if (child == 0) runChild(ends[1], attempt);
  const int failure = errno;
  close(ends[1]);
  std::string said;
  std::array<char, 1024> buffer{};
  for (ssize_t count = 0; (count = TEMP_FAILURE_RETRY(read(ends[0], buffer.data(), buffer.size()))) > 0;)
    said.append(buffer.data(), count);
  close(ends[0]);
  if (child < 0) throw std::system_error(failure, std::generic_category(), "fork");
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(child, &status, 0));

  if (said.ends_with('\0')) return said.substr(0, said.size() - 1);
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGXCPU)
    return fmt::format("LLVM needs more than {} seconds to compile it", trialSeconds);
  if (said.find("bad_alloc") != std::string::npos || said.find("out of memory") != std::string::npos)
    return fmt::format("LLVM needs more than {} MB to compile it", trialBytes >> 20);
  if (!said.empty()) return said.substr(0, longestComplaint);
  return fmt::format("LLVM crashes on it ({})", WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "no message");
}

}  // namespace thresher::shark
