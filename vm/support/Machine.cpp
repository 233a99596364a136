#include "vm/support/Machine.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdio>

#include "vm/support/Pages.h"
#include "vm/support/Split.h"

namespace thresher {
namespace {

// The number in a file's `index`th word. "max" and -1, which mean no limit, give none.
std::optional<uint64_t> readNumber(const std::string& path, size_t index = 0) {
  const std::string text = readFile(path).value_or("");
  const auto words = split(text, ' ');
  uint64_t value = 0;
  if (index >= words.size() || std::from_chars(words[index].begin(), words[index].end(), value).ec != std::errc()) {
    return std::nullopt;
  }
  return value;
}

void limitMemory(GroupLimits& limits, std::optional<uint64_t> bytes) {
  if (bytes) limits.memory = std::min(limits.memory, *bytes);
}

void limitProcessors(GroupLimits& limits, std::optional<uint64_t> quota, std::optional<uint64_t> period) {
  if (quota && period && *period != 0) {
    limits.processors = std::min(limits.processors, std::max<uint64_t>((*quota + *period - 1) / *period, 1));
  }
}

void applyGroup(GroupLimits& limits, std::string_view controllers, const std::string& group) {
  if (controllers.empty()) {
    limitMemory(limits, readNumber(group + "/memory.max"));
    limitProcessors(limits, readNumber(group + "/cpu.max"), readNumber(group + "/cpu.max", 1));
  }
  for (const std::string_view controller : split(controllers, ',')) {
    if (controller == "memory") limitMemory(limits, readNumber(group + "/memory.limit_in_bytes"));
    if (controller == "cpu") {
      limitProcessors(limits, readNumber(group + "/cpu.cfs_quota_us"), readNumber(group + "/cpu.cfs_period_us"));
    }
  }
}

}  // namespace

GroupLimits controlGroupLimits(const std::string& root) {
  GroupLimits limits;
  const std::string membership = readFile(root + "/proc/self/cgroup").value_or("");
  for (const std::string_view line : split(membership, '\n')) {
    // "hierarchy:controllers:path". A container sees its own group at the mount point, whatever the path says.
    const auto [controllers, fullPath] = splitOnce(splitOnce(line, ':').second, ':');
    std::string_view path = fullPath == "/" ? "" : fullPath;
    while (true) {
      applyGroup(limits, controllers, root + "/sys/fs/cgroup/" + std::string(controllers) + std::string(path));
      const size_t slash = path.rfind('/');
      if (slash == std::string_view::npos) break;
      path = path.substr(0, slash);
    }
  }
  return limits;
}

uint64_t physicalMemory() { return static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * pageSize(); }

uint64_t schedulableProcessors() {
  cpu_set_t set;
  // The call fails on a machine with more processors than the set holds.
  return sched_getaffinity(0, sizeof set, &set) == 0 ? CPU_COUNT(&set) : sysconf(_SC_NPROCESSORS_ONLN);
}

std::optional<std::string> readFile(const std::string& path) {
  FILE* file = std::fopen(path.c_str(), "rbe");
  if (file == nullptr) return std::nullopt;
  std::string text;
  std::array<char, 4096> block;
  while (std::feof(file) == 0 && std::ferror(file) == 0) {
    text.append(block.data(), std::fread(block.data(), 1, block.size(), file));
  }
  const bool failed = std::ferror(file) != 0;
  std::fclose(file);
  return failed ? std::nullopt : std::optional(std::move(text));
}

}  // namespace thresher
