#include "tools/compare/Tables.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace thresher::tools {
namespace {

using Cells = std::vector<std::string>;

constexpr size_t nameWidth = 14;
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

}  // namespace

std::string formatSeconds(double seconds) {
  if (seconds >= 1) return fmt::format("{:.2f} s", seconds);
  return fmt::format("{:.{}f} ms", seconds * 1e3, seconds < 0.01 ? 2 : 1);
}

std::vector<Cells> figuresOf(const Comparison& comparison) {
  std::vector<Cells> rows{{"VM", comparison.workload.isSteady ? "One round" : "Wall time", "Spread", "CPU time",
                           "Peak memory", "Speed-up"}};
  for (const Outcome& outcome : comparison.outcomes) {
    if (!outcome.isMeasured()) {
      rows.emplace_back(rows.front().size(), "-").front() = outcome.vm.title;
      continue;
    }
    rows.push_back({outcome.vm.title, formatSeconds(outcome.seconds()),
                    outcome.runs.size() > 1 ? fmt::format("{:.1f}%", 100 * outcome.spread()) : "-",
                    formatSeconds(outcome.median(&Run::cpuSeconds)),
                    fmt::format("{:.1f} MiB", outcome.median(&Run::peakBytes) / mebibyte),
                    fmt::format("{:.2f}x", comparison.baseline()->seconds() / outcome.seconds())});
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

BenchmarkTable::BenchmarkTable(const std::vector<Vm>& vms) : sumsOfLogarithms_(vms.size()) {
  Cells titles{fmt::format("{:{}}", "Benchmark", nameWidth)};
  for (const Vm& vm : vms) titles.push_back(vm.title + ", ms");
  for (size_t ours = 0; ours < vms.size(); ours++) {
    const size_t theirs = std::ranges::find(vms, vms[ours].peer, &Vm::name) - vms.begin();
    if (theirs == vms.size()) continue;
    ratios_.emplace_back(ours, theirs);
    titles.push_back(fmt::format("{} / {}", vms[ours].title, vms[theirs].title));
  }
  for (const std::string& title : titles) widths_.push_back(title.size());
  printTitles(titles, widths_);
}

void BenchmarkTable::printRow(const std::string& name, const std::vector<double>& seconds) const {
  Cells cells{name};
  const auto addCell = [&](double value) { cells.push_back(std::isnan(value) ? "-" : fmt::format("{:.2f}", value)); };
  for (const double time : seconds) addCell(time * 1e3);
  for (const auto& [ours, theirs] : ratios_) addCell(seconds[ours] / seconds[theirs]);
  printCells(cells, widths_);
}

void BenchmarkTable::add(const Comparison& comparison) {
  for (const auto* sentences : {&comparison.problems, &comparison.remarks}) {
    for (const std::string& sentence : *sentences) fmt::print(stderr, "{}: {}\n", comparison.workload.name, sentence);
  }
  if (!comparison.problems.empty()) {
    isComplete_ = false;
    return;
  }
  std::vector<double> seconds(comparison.outcomes.size());
  std::ranges::transform(comparison.outcomes, seconds.begin(),
                         [](const Outcome& outcome) { return outcome.isMeasured() ? outcome.seconds() : NAN; });
  printRow(comparison.workload.name, seconds);
  if (!comparison.workload.isSteady || comparison.workload.usesSnippets) return;
  steadyRows_++;
  for (size_t i = 0; i < seconds.size(); i++) sumsOfLogarithms_[i] += std::log(seconds[i]);
}

void BenchmarkTable::finish() const {
  if (steadyRows_ < 2 || !isComplete_) return;
  std::vector<double> means = sumsOfLogarithms_;
  for (double& mean : means) mean = std::exp(mean / steadyRows_);
  printRow("Steady, mean", means);
}

}  // namespace thresher::tools
