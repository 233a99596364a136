// What the VMs are given to do: the user's program, or the project's benchmarks.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace thresher::tools {

struct Workload {
  std::string name;
  std::string description;
  std::vector<std::string> arguments;  // for java
  // It repeats its work, as benchmarks/Benchmark.java says, and the time of a round counts in place of the wall time.
  bool isSteady = false;
  unsigned runs;
  bool usesSnippets = false;  // where it can, so the VMs do different work, and it is left out of the mean

  [[nodiscard]] bool countsInMean() const { return isSteady && !usesSnippets; }
};

Workload usersProgram(const std::vector<std::string>& arguments);

// Those of the suite's folder that are named, or all. `seconds` is for each steady one.
std::vector<Workload> benchmarks(const std::filesystem::path& suite, const std::vector<std::string>& names,
                                 double seconds);

}  // namespace thresher::tools
