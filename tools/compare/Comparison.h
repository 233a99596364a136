// One workload on each VM.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "tools/compare/Profile.h"
#include "tools/compare/Runner.h"
#include "tools/compare/Vms.h"
#include "tools/compare/Workloads.h"

namespace thresher::tools {

struct Outcome {
  Vm vm;
  std::vector<Run> runs;  // those that ended by themselves
  bool gaveUp = false;    // a run timed out or a benchmark failed, so the figures do not count
  std::optional<Profile> profile;

  [[nodiscard]] bool isMeasured() const { return !gaveUp && !runs.empty(); }
  // These are for an outcome that is measured.
  [[nodiscard]] double median(double Run::* figure) const;
  [[nodiscard]] double seconds() const { return median(&Run::wallSeconds); }
  [[nodiscard]] double fastest() const;
  [[nodiscard]] double slowest() const;
  // Half the range, over the median.
  [[nodiscard]] double spread() const { return (slowest() - fastest()) / 2 / seconds(); }
};

struct Comparison {
  Workload workload;
  std::vector<Outcome> outcomes;
  std::vector<std::string> problems;  // for which the figures should not be trusted
  std::vector<std::string> remarks;

  // The first that is measured, over which the others are sped up. Null if there is none.
  [[nodiscard]] const Outcome* baseline() const;
  [[nodiscard]] bool isSound() const { return problems.empty() && baseline() != nullptr; }
  // A sentence.
  [[nodiscard]] std::string verdict() const;
};

struct Plan {
  std::vector<Vm> vms;
  unsigned runs = 0;  // 0: the workload's own number
  double timeLimit = 0;
  std::filesystem::path input = "/dev/null";
  bool profiles = false;
};

// Shows its progress on standard error.
Comparison compare(const Workload& workload, const Plan& plan);

}  // namespace thresher::tools
