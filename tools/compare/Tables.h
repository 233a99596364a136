// Comparisons on standard output, as Markdown.
#pragma once

#include <string>
#include <vector>

#include "tools/compare/Comparison.h"

namespace thresher::tools {

// Such as "46.1 ms".
std::string formatSeconds(double seconds);

// The titles, and then a row for each VM.
std::vector<std::vector<std::string>> figuresOf(const Comparison& comparison);

void printComparison(const Comparison& comparison);

// A row for each benchmark, printed as it arrives. Problems go to standard error.
class BenchmarkTable {
 public:
  explicit BenchmarkTable(const std::vector<Vm>& vms);
  void add(const Comparison& comparison) const;
  // The geometric mean of the steady ones, if all went well.
  void finish(const std::vector<Comparison>& comparisons) const;

 private:
  std::vector<Vm> vms_;
  std::vector<Vm> withPeers_;  // those whose peer is compared too
  std::vector<size_t> widths_;
};

}  // namespace thresher::tools
