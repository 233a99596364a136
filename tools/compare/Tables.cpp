#include "tools/compare/Tables.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace thresher::tools {
namespace {

using Cells = std::vector<std::string>;

constexpr size_t nameWidth = 14;
constexpr size_t figureWidth = 15;
constexpr double mebibyte = 1 << 20;

void printCells(const Cells& cells, const std::vector<size_t>& widths) {
  fmt::print("| {:{}} |", cells.front(), widths.front());
  for (size_t i = 1; i < cells.size(); i++) fmt::print(" {:>{}} |", cells[i], widths[i]);
  fmt::print("\n");
  std::fflush(stdout);
}

void printTitles(const Cells& titles, const std::vector<size_t>& widths) {
  Cells rules;
  for (const size_t width : widths) rules.push_back(std::string(width - 1, '-') + (rules.empty() ? '-' : ':'));
  printCells(titles, widths);
  printCells(rules, widths);
}

// Such as "1.13 ± 0.04".
std::string formatEstimate(const std::optional<Estimate>& estimate, double scale = 1, int decimals = 2) {
  if (!estimate) return "-";
  const std::string value = fmt::format("{:.{}f}", estimate->value * scale, decimals);
  return estimate->hasError() ? fmt::format("{} ± {:.{}f}", value, estimate->error * scale, decimals) : value;
}

std::string formatSeconds(Estimate seconds) {
  if (seconds.value >= 1) return formatEstimate(seconds) + " s";
  return formatEstimate(seconds, 1e3, seconds.value < 0.01 ? 2 : 1) + " ms";
}

}  // namespace

std::string formatSeconds(double seconds) { return formatSeconds(Estimate{seconds, NAN}); }

std::vector<Cells> figuresOf(const Comparison& comparison) {
  const bool hasHotSpot = comparison.find("hotspot") != nullptr;
  std::vector<Cells> rows{{"VM", comparison.workload.isSteady ? "One round" : "Wall time", "Spread", "CPU time",
                           "Peak memory", "Speed-up"}};
  if (hasHotSpot) rows.front().emplace_back("Time / HotSpot");
  for (const Outcome& outcome : comparison.outcomes) {
    if (!outcome.isMeasured()) {
      rows.emplace_back(rows.front().size(), "-").front() = outcome.vm.title;
      continue;
    }
    rows.push_back({outcome.vm.title, formatSeconds(outcome.mean()),
                    outcome.runs.size() > 1 ? fmt::format("{:.1f}%", 100 * outcome.spread()) : "-",
                    formatSeconds(outcome.mean(&Run::cpuSeconds).value),
                    fmt::format("{:.1f} MiB", outcome.mean(&Run::peakBytes).value / mebibyte),
                    formatEstimate(comparison.speedUpOf(outcome)) + "x"});
    if (hasHotSpot) rows.back().push_back(formatEstimate(comparison.ratio(outcome, "hotspot")));
  }
  return rows;
}

void printComparison(const Comparison& comparison) {
  const std::vector<Cells> rows = figuresOf(comparison);
  std::vector<size_t> widths(rows.front().size());
  for (const Cells& row : rows) {
    for (size_t i = 0; i < row.size(); i++) widths[i] = std::max(widths[i], row[i].size());
  }
  printTitles(rows.front(), widths);
  for (size_t i = 1; i < rows.size(); i++) printCells(rows[i], widths);
  fmt::print("\n{}\n", comparison.verdict());
  for (const auto* sentences : {&comparison.problems, &comparison.remarks}) {
    for (const std::string& sentence : *sentences) fmt::print("- {}\n", sentence);
  }
}

BenchmarkTable::BenchmarkTable(const std::vector<Vm>& vms) : vms_(vms) {
  Cells titles{"Benchmark"};
  for (const Vm& vm : vms) titles.push_back(vm.title + ", ms");
  for (const Vm& vm : vms) {
    const auto peer = std::ranges::find(vms, vm.peer, &Vm::name);
    if (peer == vms.end()) continue;
    withPeers_.push_back(vm);
    titles.push_back(fmt::format("{} / {}", vm.title, peer->title));
  }
  for (const std::string& title : titles)
    widths_.push_back(std::max(title.size(), widths_.empty() ? nameWidth : figureWidth));
  printTitles(titles, widths_);
}

void BenchmarkTable::add(const Comparison& comparison) const {
  for (const auto* sentences : {&comparison.problems, &comparison.remarks}) {
    for (const std::string& sentence : *sentences) fmt::print(stderr, "{}: {}\n", comparison.workload.name, sentence);
  }
  if (!comparison.problems.empty()) return;
  Cells cells{comparison.workload.name};
  for (const Outcome& outcome : comparison.outcomes)
    cells.push_back(outcome.isMeasured() ? formatEstimate(outcome.mean(), 1e3) : "-");
  for (const Vm& vm : withPeers_) {
    const Outcome* outcome = comparison.find(vm.name);
    cells.push_back(outcome == nullptr ? "-" : formatEstimate(comparison.ratio(*outcome, vm.peer)));
  }
  printCells(cells, widths_);
}

void BenchmarkTable::finish(const std::vector<Comparison>& comparisons) const {
  std::vector<Comparison> steady = comparisons;
  std::erase_if(steady, [](const Comparison& each) { return !each.workload.countsInMean(); });
  if (steady.size() < 2 || !std::ranges::all_of(comparisons, &Comparison::isSound)) return;
  Cells cells{"Steady, mean"};
  for (const Vm& vm : vms_) {
    std::vector<Estimate> times;
    for (const Comparison& each : steady) {
      if (const Outcome* outcome = each.find(vm.name)) times.push_back(outcome->mean());
    }
    cells.push_back(times.size() == steady.size() ? formatEstimate(geometricMeanOf(times), 1e3) : "-");
  }
  for (const Vm& vm : withPeers_) cells.push_back(formatEstimate(meanRatio(steady, vm.name, vm.peer)));
  printCells(cells, widths_);
}

}  // namespace thresher::tools
