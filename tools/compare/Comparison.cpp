#include "tools/compare/Comparison.h"

#include <fmt/core.h>

#include <algorithm>

namespace thresher::tools {

std::vector<double> Outcome::samples(double Run::* figure) const {
  std::vector<double> values(runs.size());
  std::ranges::transform(runs, values.begin(), figure);
  return values;
}

double Outcome::fastest() const { return std::ranges::min(runs, {}, &Run::wallSeconds).wallSeconds; }
double Outcome::slowest() const { return std::ranges::max(runs, {}, &Run::wallSeconds).wallSeconds; }

const Outcome* Comparison::baseline() const {
  const auto found = std::ranges::find_if(outcomes, &Outcome::isMeasured);
  return found == outcomes.end() ? nullptr : &*found;
}

Estimate Comparison::speedUpOf(const Outcome& outcome) const {
  return &outcome == baseline() ? Estimate{1, NAN} : ratioOf(baseline()->mean(), outcome.mean());
}

const Outcome* Comparison::find(std::string_view vm) const {
  const auto found = std::ranges::find_if(outcomes, [&](const Outcome& each) { return each.vm.name == vm; });
  return found != outcomes.end() && found->isMeasured() ? &*found : nullptr;
}

std::optional<Estimate> Comparison::ratio(const Outcome& outcome, std::string_view vm, double Run::* figure) const {
  const Outcome* other = find(vm);
  if (other == nullptr || other == &outcome || !outcome.isMeasured()) return std::nullopt;
  return ratioOf(outcome.mean(figure), other->mean(figure));
}

std::string Comparison::verdict() const {
  if (baseline() == nullptr) return "Nothing was measured.";
  if (!problems.empty()) return "The runs DO NOT AGREE.";
  return fmt::format("Every finished run printed the same, and exited with status {}.",
                     baseline()->runs.front().status);
}

std::optional<Estimate> meanRatio(const std::vector<Comparison>& comparisons, std::string_view vm,
                                  std::string_view other, double Run::* figure) {
  std::vector<Estimate> ratios;
  for (const Comparison& comparison : comparisons) {
    if (!comparison.workload.countsInMean()) continue;
    const Outcome* outcome = comparison.isSound() ? comparison.find(vm) : nullptr;
    const std::optional<Estimate> ratio = outcome == nullptr ? std::nullopt : comparison.ratio(*outcome, other, figure);
    if (!ratio) return std::nullopt;
    ratios.push_back(*ratio);
  }
  return ratios.size() < 2 ? std::nullopt : std::optional(geometricMeanOf(ratios));
}

}  // namespace thresher::tools
