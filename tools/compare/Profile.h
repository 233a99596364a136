// Where one run's processor time went, from the VM's -XX:SampleLog.
#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "tools/compare/Runner.h"

namespace thresher::tools {

struct Activity {
  std::string_view word;  // in the log
  std::string_view title;
};
constexpr std::array activities{
    Activity{"zero", "Interpreting"},   Activity{"quick", "Quick code"},    Activity{"optimised", "Optimised code"},
    Activity{"native", "Native calls"}, Activity{"compilers", "Compiling"}, Activity{"collector", "Collecting"},
};

// Processor seconds, by activity.
using Split = std::array<double, activities.size()>;

// With fewer samples, a method's place in the ranking would be chance.
constexpr unsigned leastSamplesToRank = 10;

struct HotMethod {
  std::string name;
  unsigned samples = 0;
  Split split{};
  std::string tier = "interpreted";  // the highest that it reached
  unsigned compilations = 0;         // or loads from the cache
  unsigned deoptimizations = 0;
};

struct Profile {
  size_t samples = 0;
  double wallSeconds = 0;
  Split split{};
  std::vector<Split> periods;  // equal parts of the wall time
  std::vector<HotMethod> hottest;
};

double totalOf(const Split& split);

Profile readProfile(const std::filesystem::path& log, const Run& run);

}  // namespace thresher::tools
