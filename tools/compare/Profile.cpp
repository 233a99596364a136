#include "tools/compare/Profile.h"

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <map>
#include <numeric>

namespace thresher::tools {
namespace {

constexpr size_t methodsShown = 20;
constexpr size_t mostPeriods = 60;
constexpr size_t samplesPerPeriod = 8;

struct LoggedSample {
  double seconds;
  size_t activity;
  HotMethod* method;
};

size_t activityOf(std::string_view word) {
  return std::ranges::find(activities, word, &Activity::word) - activities.begin();
}

}  // namespace

double totalOf(const Split& split) { return std::accumulate(split.begin(), split.end(), 0.0); }

Profile readProfile(const std::filesystem::path& log, const Run& run) {
  std::map<std::string, HotMethod> methods;
  std::vector<LoggedSample> samples;
  std::ifstream lines(log);
  int64_t micros = 0;
  for (std::string event, word, name; std::getline((lines >> micros >> event >> word).ignore(), name);) {
    const size_t activity = activityOf(word);
    HotMethod* method = name == "-" ? nullptr : &methods.try_emplace(name, HotMethod{name}).first->second;
    if (event == "sample" && activity < activities.size()) {
      samples.push_back({static_cast<double>(micros) / 1e6, activity, method});
    } else if (event == "code" && method != nullptr) {
      method->compilations++;
      if (method->tier != "optimised") method->tier = word;
    } else if (event == "deoptimisation" && method != nullptr) {
      method->deoptimizations++;
    }
  }

  Profile profile{.samples = samples.size(), .wallSeconds = run.wallSeconds};
  profile.periods.resize(std::clamp<size_t>(samples.size() / samplesPerPeriod, 1, mostPeriods));
  for (const LoggedSample& sample : samples) {
    const double weight = run.cpuSeconds / static_cast<double>(samples.size());
    const double period = std::max(0.0, sample.seconds) / run.wallSeconds * static_cast<double>(profile.periods.size());
    profile.split[sample.activity] += weight;
    profile.periods[std::min(static_cast<size_t>(period), profile.periods.size() - 1)][sample.activity] += weight;
    if (sample.method == nullptr) continue;
    sample.method->samples++;
    sample.method->split[sample.activity] += weight;
  }
  for (auto& [name, method] : methods) {
    // A Java method has some native time too, as when it asks for a compilation and waits.
    if (method.split[activityOf("native")] > totalOf(method.split) / 2) method.tier = "native";
    if (method.samples >= leastSamplesToRank) profile.hottest.push_back(method);
  }
  std::ranges::sort(profile.hottest, {}, [](const HotMethod& method) { return -totalOf(method.split); });
  profile.hottest.resize(std::min(profile.hottest.size(), methodsShown));
  return profile;
}

}  // namespace thresher::tools
