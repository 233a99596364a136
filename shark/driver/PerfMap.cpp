#include "shark/driver/PerfMap.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cstring>
#include <string>

namespace thresher::shark {
namespace {

// The folder is everyone's, so a file or a link that is already there is never written through.
int createMap() {
  const std::string path = fmt::format("/tmp/perf-{}.map", getpid());
  unlink(path.c_str());
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_APPEND | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (file < 0) fmt::print(stderr, "Thresher: warning: cannot create {}: {}\n", path, std::strerror(errno));
  return file;
}

}  // namespace

void addToPerfMap(std::span<const uint8_t> code, std::string_view name, Tier tier) {
  static const int file = createMap();
  std::string line = fmt::format("{:x} {:x} {}{}", reinterpret_cast<uintptr_t>(code.data()), code.size(), name,
                                 tier == Tier::Quick ? " [quick]" : "");
  std::ranges::replace_if(line, [](unsigned char x) { return std::iscntrl(x) != 0; }, '?');
  if (file >= 0) dprintf(file, "%s\n", line.c_str());
}

}  // namespace thresher::shark
