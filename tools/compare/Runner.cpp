#include "tools/compare/Runner.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <stdexcept>
#include <system_error>

namespace thresher::tools {
namespace {

constexpr int signalStatus = 128;

double secondsOf(timeval time) { return static_cast<double>(time.tv_sec) + (static_cast<double>(time.tv_usec) / 1e6); }

}  // namespace

Runner::Runner(double timeLimit) : timeLimit_(timeLimit) {
  std::string folder = std::filesystem::absolute(std::filesystem::temp_directory_path()) / "thresher-compare-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr)
    throw std::system_error(errno, std::generic_category(), "cannot make " + folder);
  scratch_ = folder;

  std::signal(SIGCHLD, SIG_DFL);
  sigemptyset(&awaited_);
  for (const int signal : {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE}) {
    struct sigaction action{};
    if (sigaction(signal, nullptr, &action) == 0 && action.sa_handler != SIG_IGN) sigaddset(&awaited_, signal);
  }
  sigprocmask(SIG_BLOCK, &awaited_, &formerMask_);
}

Runner::~Runner() {
  std::error_code ignored;
  std::filesystem::remove_all(scratch_, ignored);
  sigprocmask(SIG_SETMASK, &formerMask_, nullptr);
}

// In a group of its own, so that what it starts can be ended with it.
pid_t Runner::spawn(std::vector<std::string>& command, const Streams& streams) const {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, streams.input.c_str(), O_RDONLY, 0);
  constexpr int writing = O_WRONLY | O_CREAT | O_TRUNC;
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, streams.output.c_str(), writing, S_IRUSR | S_IWUSR);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, streams.errors.c_str(), writing, S_IRUSR | S_IWUSR);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
  posix_spawnattr_setsigmask(&attributes, &formerMask_);

  std::vector<char*> words(command.size() + 1);
  std::ranges::transform(command, words.begin(), [](std::string& word) { return word.data(); });
  pid_t child = 0;
  const int error = posix_spawn(&child, words.front(), &files, &attributes, words.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot run " + command.front());
  return child;
}

Run Runner::run(std::vector<std::string> command, const Streams& streams) const {
  const auto start = std::chrono::steady_clock::now();
  const auto elapsed = [&] { return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count(); };
  const pid_t child = spawn(command, streams);

  bool timedOut = false;
  bool isInterrupted = false;
  int status = 0;
  rusage usage{};
  while (wait4(child, &status, timedOut || isInterrupted ? 0 : WNOHANG, &usage) == 0) {
    const double pause = timeLimit_ == 0 ? 1 : std::clamp(timeLimit_ - elapsed(), 0.0, 1.0);
    const timespec wait{0, static_cast<long>(pause * 999'999'999)};
    const int signal = sigtimedwait(&awaited_, nullptr, &wait);
    isInterrupted = signal > 0 && signal != SIGCHLD;
    timedOut = signal < 0 && timeLimit_ != 0 && elapsed() >= timeLimit_;
    if (timedOut || isInterrupted) kill(-child, SIGKILL);
  }
  if (isInterrupted) throw std::runtime_error("interrupted");
  return {.wallSeconds = elapsed(),
          .launchSeconds = std::chrono::duration<double>(start.time_since_epoch()).count(),
          .cpuSeconds = secondsOf(usage.ru_utime) + secondsOf(usage.ru_stime),
          .peakBytes = 1024.0 * static_cast<double>(usage.ru_maxrss),
          .status = WIFSIGNALED(status) ? signalStatus + WTERMSIG(status) : WEXITSTATUS(status),
          .timedOut = timedOut};
}

}  // namespace thresher::tools
