// What the VMs are given to do: the user's program, or the project's benchmarks.
#pragma once

#include <string>
#include <vector>

namespace thresher::tools {

struct Workload {
  std::string name;
  std::string description;
  std::vector<std::string> arguments;  // for java
  // It repeats its work, and prints a checksum and the nanoseconds of a round, which count in place of the wall time.
  bool isSteady = false;
  unsigned runs;
  bool usesSnippets = false;  // where it can, so the VMs do different work, and it is left out of the mean
};

Workload usersProgram(const std::vector<std::string>& arguments);

// Those that are named, or all. `seconds` is for each steady one.
std::vector<Workload> benchmarks(const std::vector<std::string>& names, double seconds);

}  // namespace thresher::tools
