// How jps, jcmd and jstat, running on Thresher, read the counters of a VM of any make.
#include <fcntl.h>
#include <fmt/core.h>
#include <glob.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <span>
#include <string>

#include "runtime/attach/Attach.h"
#include "runtime/bridge/Builtin.h"
#include "runtime/jni/Functions.h"
#include "vm/objects/Library.h"
#include "vm/support/Machine.h"
#include "vm/support/Split.h"

namespace thresher {
namespace {

// Its own /tmp, under the id that it has in its own container.
std::string countersPattern(int32_t process) {
  std::string id = std::to_string(process);
  const std::string status = readFile(fmt::format("/proc/{}/status", process)).value_or("");
  for (const std::string_view line : split(status, '\n')) {
    if (line.starts_with("NSpid:")) id = split(line, '\t').back();
  }
  const std::string root = id == std::to_string(process) ? "" : fmt::format("/proc/{}/root", process);
  return fmt::format("{}/tmp/hsperfdata_*/{}", root, id);
}

// Empty unless it is a plain file of the given user's.
std::span<char> mapCounters(const char* path, uid_t owner) {
  const int file = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
  if (file < 0) return {};
  struct stat status{};
  const bool isFit =
      fstat(file, &status) == 0 && S_ISREG(status.st_mode) && status.st_uid == owner && status.st_size <= INT32_MAX;
  void* memory = isFit ? mmap(nullptr, status.st_size, PROT_READ, MAP_SHARED, file, 0) : MAP_FAILED;
  close(file);
  return memory == MAP_FAILED ? std::span<char>() : std::span(static_cast<char*>(memory), status.st_size);
}

Result<Object*> attachTo(Thread& thread, Object& /*perf*/, int32_t process) {
  if (process == 0) process = getpid();
  std::span<char> counters;
  struct stat status{};
  glob_t found{};
  if (stat(fmt::format("/proc/{}", process).c_str(), &status) == 0 &&
      glob(countersPattern(process).c_str(), 0, nullptr, &found) == 0) {
    for (size_t i = 0; i < found.gl_pathc && counters.empty(); i++) {
      counters = mapCounters(found.gl_pathv[i], status.st_uid);
    }
  }
  globfree(&found);
  if (counters.empty()) return thread.raise(Error::IllegalArgument, "No counters of process {} can be read", process);
  return newDirectBuffer(thread, counters.data(), static_cast<int64_t>(counters.size()));
}

Result<Object*> attachInMode(Thread& thread, Object& perf, Object* /*user*/, int32_t process, int32_t mode) {
  constexpr int32_t readOnly = 0;
  if (mode != readOnly) return thread.raise(Error::IllegalArgument, "Unsupported access mode");
  return attachTo(thread, perf, process);
}

void detachFrom(Thread& /*thread*/, Object& /*perf*/, Object& buffer) {
  munmap(fromSlot<void*>(library::Buffer_address.get(buffer)), library::Buffer_capacity.get(buffer));
}

}  // namespace

void addAttachBuiltins() {
  constexpr std::string_view perf = "jdk/internal/perf/Perf";
  builtin<attachInMode>(perf, "attach");
  builtin<attachTo>(perf, "attach0");  // after JDK 17
  builtin<detachFrom>(perf, "detach");
}

}  // namespace thresher
