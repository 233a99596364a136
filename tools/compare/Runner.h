// Runs one process at a time, and measures it.
#pragma once

#include <csignal>
#include <filesystem>
#include <string>
#include <vector>

namespace thresher::tools {

struct Run {
  double wallSeconds = 0;
  double launchSeconds = 0;  // by the monotonic clock
  double firstSeconds = 0;   // of a steady benchmark: from the launch to the end of its first round
  double cpuSeconds = 0;
  double peakBytes = 0;  // resident
  int status = 0;        // as a shell gives it: 128 and the signal, if one ended it
  bool timedOut = false;
};

struct Streams {
  std::filesystem::path input;
  std::filesystem::path output;
  std::filesystem::path errors;
};

// While one exists, a signal that would end this program ends the run instead and makes `run` throw, so that the
// scratch folder is removed.
class Runner {
 public:
  // `timeLimit` is in seconds; 0 is none.
  explicit Runner(double timeLimit);
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;
  ~Runner();

  [[nodiscard]] Run run(std::vector<std::string> command, const Streams& streams) const;
  [[nodiscard]] const std::filesystem::path& scratch() const { return scratch_; }

 private:
  [[nodiscard]] pid_t spawn(std::vector<std::string>& command, const Streams& streams) const;

  double timeLimit_;
  sigset_t awaited_{};
  sigset_t formerMask_{};
  std::filesystem::path scratch_;
};

}  // namespace thresher::tools
