#include "vm/support/Machine.h"

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdio>
#include <vector>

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

struct Mount {
  [[nodiscard]] bool has(std::string_view controllers) const {
    if (isUnified || controllers.empty()) return isUnified && controllers.empty();
    return std::ranges::count(split(options, ','), splitOnce(controllers, ',').first) != 0;
  }

  std::string root;  // the group that stands at the mount point
  std::string point;
  bool isUnified;
  std::string_view options;
};

// The kernel writes white space and backslashes as three octal digits behind a backslash.
std::string unescapePath(std::string_view text) {
  constexpr size_t digits = 3;
  std::string path;
  for (size_t i = 0; i < text.size(); i++) {
    auto letter = static_cast<unsigned char>(text[i]);
    if (letter == '\\' && i + digits < text.size()) {
      std::from_chars(&text[i + 1], &text[i + 1] + digits, letter, 8);
      i += digits;
    }
    path += static_cast<char>(letter);
  }
  return path;
}

// proc(5): "id parent device root point options [tags] - type source options"
std::vector<Mount> groupMounts(std::string_view table) {
  std::vector<Mount> mounts;
  for (const std::string_view line : split(table, '\n')) {
    const size_t dash = line.find(" - cgroup");
    if (dash == std::string_view::npos) continue;
    const auto fields = split(line.substr(0, dash), ' ');
    if (fields.size() < 5) continue;
    mounts.push_back({unescapePath(fields[3]), unescapePath(fields[4]), line.substr(dash).starts_with(" - cgroup2 "),
                      line.substr(line.rfind(' ') + 1)});
  }
  return mounts;
}

}  // namespace

GroupLimits controlGroupLimits(const std::string& root) {
  GroupLimits limits;
  const std::string membership = readFile(root + "/proc/self/cgroup").value_or("");
  const std::string table = membership.empty() ? "" : readFile(root + "/proc/self/mountinfo").value_or("");
  const std::vector<Mount> mounts = groupMounts(table);
  for (const std::string_view line : split(membership, '\n')) {
    // "hierarchy:controllers:path"
    const auto [controllers, group] = splitOnce(splitOnce(line, ':').second, ':');
    for (const Mount& mount : mounts) {
      if (!mount.has(controllers)) continue;
      // A container may see its own group at the mount point, whatever the path says.
      const std::string_view top = mount.root == "/" ? "" : std::string_view(mount.root);
      std::string_view path =
          std::string(group).append("/").starts_with(std::string(top) + "/") ? group.substr(top.size()) : "";
      if (path == "/") path = "";
      for (;; path = path.substr(0, path.rfind('/'))) {
        applyGroup(limits, controllers, root + mount.point + std::string(path));
        if (path.find('/') == std::string_view::npos) break;
      }
    }
  }
  return limits;
}

uint64_t addressSpaceLimit() {
  rlimit limit{};
  return getrlimit(RLIMIT_AS, &limit) == 0 ? limit.rlim_cur : UINT64_MAX;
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
