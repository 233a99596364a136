// Comparisons as the text of a file.
#pragma once

#include <string>
#include <vector>

#include "tools/compare/Comparison.h"
#include "tools/compare/Setting.h"

namespace thresher::tools {

// docs/compare.md describes it.
std::string jsonReport(const Setting& setting, const std::vector<Comparison>& comparisons);

// One page, which runs no script and loads nothing.
std::string htmlReport(const Setting& setting, const std::vector<Comparison>& comparisons);

}  // namespace thresher::tools
