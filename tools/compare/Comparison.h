// `thresher compare`: runs one workload on each VM in rounds, checks that they agree, and reports the times with their
// uncertainty.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tools/compare/Profile.h"
#include "tools/compare/Runner.h"
#include "tools/compare/Statistics.h"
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
  [[nodiscard]] std::vector<double> samples(double Run::* figure) const;
  [[nodiscard]] Estimate mean(double Run::* figure = &Run::wallSeconds) const { return meanOf(samples(figure)); }
  [[nodiscard]] double fastest() const;
  [[nodiscard]] double slowest() const;
  // Half the range, over the mean.
  [[nodiscard]] double spread() const { return (slowest() - fastest()) / 2 / mean().value; }
};

struct Comparison {
  Workload workload;
  std::vector<Outcome> outcomes;
  std::vector<std::string> problems;  // for which the figures should not be trusted
  std::vector<std::string> remarks;

  // The first that is measured, over which the others are sped up. Null if there is none.
  [[nodiscard]] const Outcome* baseline() const;
  [[nodiscard]] Estimate speedUpOf(const Outcome& outcome) const;
  // Null unless that VM was measured.
  [[nodiscard]] const Outcome* find(std::string_view vm) const;
  // The outcome's figure over that of the named VM. Nothing unless they are two VMs, and both were measured.
  [[nodiscard]] std::optional<Estimate> ratio(const Outcome& outcome, std::string_view vm,
                                              double Run::* figure = &Run::wallSeconds) const;
  [[nodiscard]] bool isSound() const { return problems.empty() && baseline() != nullptr; }
  // A sentence.
  [[nodiscard]] std::string verdict() const;
};

// The geometric mean of a VM's ratios to another over the steady benchmarks. Nothing unless there are several, and all
// were measured.
std::optional<Estimate> meanRatio(const std::vector<Comparison>& comparisons, std::string_view vm,
                                  std::string_view other, double Run::* figure = &Run::wallSeconds);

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
