#include "runtime/profiler/PerfMap.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <string>

#include "runtime/profiler/Names.h"
#include "vm/support/Print.h"

namespace thresher::profiler {
namespace {

class PerfMap final : public CodeObserver {
 public:
  explicit PerfMap(int file) : file_(file) {}

  void placed(const PlacedCode& code) override {
    const std::string line = fmt::format("{:x} {:x} {}", reinterpret_cast<uintptr_t>(code.memory.data()),
                                         code.memory.size(), symbolFor(code));
    dprintf(file_, "%s\n", line.c_str());
  }

 private:
  int file_;
};

}  // namespace

// Any user can write to /tmp, so a file or a link that is already there is never written through.
void writePerfMap() {
  const std::string path = fmt::format("/tmp/perf-{}.map", getpid());
  unlink(path.c_str());
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_APPEND | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (file < 0) return printTo(stderr, "Thresher: warning: cannot create {}: {}\n", path, std::strerror(errno));
  codeObservers.push_back(new PerfMap(file));
}

}  // namespace thresher::profiler
