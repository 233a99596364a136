#include "tools/compare/Comparison.h"

#include <fmt/core.h>

#include <algorithm>

namespace thresher::tools {

double Outcome::median(double Run::* figure) const {
  std::vector<Run> sorted = runs;
  std::ranges::sort(sorted, {}, figure);
  return (sorted[(sorted.size() - 1) / 2].*figure + sorted[sorted.size() / 2].*figure) / 2;
}

double Outcome::fastest() const { return std::ranges::min(runs, {}, &Run::wallSeconds).wallSeconds; }
double Outcome::slowest() const { return std::ranges::max(runs, {}, &Run::wallSeconds).wallSeconds; }

const Outcome* Comparison::baseline() const {
  const auto found = std::ranges::find_if(outcomes, &Outcome::isMeasured);
  return found == outcomes.end() ? nullptr : &*found;
}

std::string Comparison::verdict() const {
  if (baseline() == nullptr) return "Nothing was measured.";
  if (!problems.empty()) return "The runs DO NOT AGREE.";
  return fmt::format("Every finished run printed the same, and exited with status {}.",
                     baseline()->runs.front().status);
}

}  // namespace thresher::tools
