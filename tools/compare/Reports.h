// Comparisons as the text of a file.
#pragma once

#include <string>
#include <vector>

#include "tools/compare/Comparison.h"

namespace thresher::tools {

// docs/compare.md describes it.
std::string jsonReport(const std::vector<Comparison>& comparisons);

// One page, which runs no script and loads nothing.
std::string htmlReport(const std::vector<Comparison>& comparisons);

}  // namespace thresher::tools
