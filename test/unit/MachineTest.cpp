#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "test/unit/Catch.h"
#include "vm/support/Machine.h"

namespace {

// A made-up /proc and /sys.
struct FakeRoot {
  std::filesystem::path root = std::filesystem::temp_directory_path() / ("thresher-cgroup-" + std::to_string(getpid()));

  ~FakeRoot() { std::filesystem::remove_all(root); }

  void write(const std::string& path, const std::string& line) const {
    std::filesystem::create_directories((root / path).parent_path());
    std::ofstream(root / path) << line << '\n';
  }
  [[nodiscard]] thresher::GroupLimits limits() const { return thresher::controlGroupLimits(root); }
};

}  // namespace

TEST_CASE_METHOD(FakeRoot, "cgroup v2 takes the tightest limit among a group's ancestors") {
  write("proc/self/cgroup", "0::/outer/inner");
  write("proc/self/mountinfo", "30 24 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw");
  write("sys/fs/cgroup/outer/memory.max", "1000000");
  write("sys/fs/cgroup/outer/cpu.max", "max 100000");
  write("sys/fs/cgroup/outer/inner/memory.max", "max");
  write("sys/fs/cgroup/outer/inner/cpu.max", "250000 100000");
  CHECK(limits().memory == 1000000);
  CHECK(limits().processors == 3);
}

TEST_CASE_METHOD(FakeRoot, "cgroup v1 finds a container's group at the mount point") {
  write("proc/self/cgroup", "5:cpuset:/docker/abc\n4:memory:/docker/abc\n3:cpu,cpuacct:/docker/abc");
  write("proc/self/mountinfo",
        "31 24 0:27 /docker/abc /sys/fs/cgroup/memory ro - cgroup cgroup rw,memory\n"
        "32 24 0:28 /docker/abc /sys/fs/cgroup/cpu,cpuacct ro - cgroup cgroup rw,cpu,cpuacct");
  write("sys/fs/cgroup/memory/memory.limit_in_bytes", "536870912");
  write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000");
  write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000");
  CHECK(limits().memory == 536870912);
  CHECK(limits().processors == 1);
}

TEST_CASE_METHOD(FakeRoot, "a control group is found wherever it is mounted, and below the mount's root") {
  write("proc/self/cgroup", "0::/slice/job");
  write("proc/self/mountinfo",
        "25 1 8:1 / / rw - ext4 /dev/sda1 rw\n30 25 0:26 /slice /my\\040groups rw - cgroup2 none rw");
  write("my groups/job/memory.max", "2000000");
  write("sys/fs/cgroup/slice/job/memory.max", "1000000");
  CHECK(limits().memory == 2000000);
}

TEST_CASE_METHOD(FakeRoot, "a quota of -1 and missing files are no limit") {
  write("proc/self/cgroup", "3:cpu:/\n0::/");
  write("proc/self/mountinfo", "32 24 0:28 / /sys/fs/cgroup/cpu ro - cgroup cgroup rw,cpu");
  write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1");
  write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000");
  CHECK(limits().memory == UINT64_MAX);
  CHECK(limits().processors == UINT64_MAX);
}
