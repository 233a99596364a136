// Fills in page.html. The template engine escapes every value, and the charts are boxes whose sizes are percentages.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <mustache.hpp>

#include "tools/compare/Reports.h"
#include "tools/compare/Tables.h"

namespace thresher::tools {
namespace {

using Fields = kainjow::mustache::object;
using List = kainjow::mustache::list;

constexpr const char* pageTemplate =
#include "page.inc"
    ;

std::string percent(double part, double whole) { return fmt::format("{:.1f}%", whole > 0 ? 100 * part / whole : 0); }

List listOf(const std::vector<std::string>& texts) { return {texts.begin(), texts.end()}; }

// The parts of a stacked bar whose full length is `scale`.
List segments(const Split& split, double scale) {
  List list;
  for (size_t i = 0; i < split.size(); i++) {
    if (split[i] == 0) continue;
    list.emplace_back(Fields{{"activity", std::string(activities[i].word)},
                             {"label", std::string(activities[i].title)},
                             {"size", percent(split[i], scale)},
                             {"time", formatSeconds(split[i])}});
  }
  return list;
}

Fields warmUp(const Profile& profile) {
  const double length = profile.wallSeconds / static_cast<double>(profile.periods.size());
  const double busiest = totalOf(std::ranges::max(profile.periods, {}, totalOf));
  const double processors = std::max(1.0, std::ceil(2 * busiest / length) / 2);
  List periods;
  for (const Split& period : profile.periods)
    periods.emplace_back(Fields{{"parts", segments(period, processors * length)}});
  return {{"periods", periods},
          {"processors", fmt::format("{}", processors)},
          {"middle", formatSeconds(profile.wallSeconds / 2)},
          {"end", formatSeconds(profile.wallSeconds)}};
}

Fields profileOf(const Vm& vm, const Profile& profile) {
  List methods;
  for (const HotMethod& method : profile.hottest) {
    methods.emplace_back(Fields{{"method", method.name},
                                {"count", std::to_string(method.samples)},
                                {"share", percent(totalOf(method.split), totalOf(profile.split))},
                                {"parts", segments(method.split, totalOf(profile.hottest.front().split))},
                                {"tier", method.tier},
                                {"compilations", std::to_string(method.compilations)},
                                {"deoptimisations", std::to_string(method.deoptimizations)}});
  }
  return {{"vm", fmt::format("Shark with {} cache", vm.cache == Vm::Cache::Warm ? "a warm" : "an empty")},
          {"samples", std::to_string(profile.samples)},
          {"cpu", formatSeconds(totalOf(profile.split))},
          {"parts", segments(profile.split, totalOf(profile.split))},
          {"warmUp", warmUp(profile)},
          {"leastSamples", std::to_string(leastSamplesToRank)},
          {"methods", methods}};
}

Fields sectionOf(const Comparison& comparison) {
  const std::vector<std::vector<std::string>> figures = figuresOf(comparison);
  double longest = 0;
  for (const Outcome& outcome : comparison.outcomes) {
    if (outcome.isMeasured()) longest = std::max(longest, outcome.slowest());
  }
  List rows;
  List profiles;
  for (const Outcome& outcome : comparison.outcomes) {
    Fields row{{"cells", listOf(figures[rows.size() + 1])}, {"maker", outcome.vm.peer.empty() ? "jdk" : "thresher"}};
    if (outcome.isMeasured()) {
      row.emplace("bar", Fields{{"mean", percent(outcome.mean().value, longest)},
                                {"fastest", percent(outcome.fastest(), longest)},
                                {"range", percent(outcome.slowest() - outcome.fastest(), longest)}});
    }
    rows.emplace_back(row);
    if (outcome.profile) profiles.emplace_back(profileOf(outcome.vm, *outcome.profile));
  }
  return {{"name", comparison.workload.name},
          {"description", comparison.workload.description},
          {"runs", std::to_string(comparison.baseline() == nullptr ? 0 : comparison.baseline()->runs.size())},
          {"titles", listOf(figures.front())},
          {"rows", rows},
          {"failed", !comparison.isSound()},
          {"verdict", comparison.verdict()},
          {"problems", listOf(comparison.problems)},
          {"remarks", listOf(comparison.remarks)},
          {"profiles", profiles}};
}

}  // namespace

std::string htmlReport(const Setting& setting, const std::vector<Comparison>& comparisons) {
  List sections(comparisons.size());
  std::ranges::transform(comparisons, sections.begin(), sectionOf);
  return kainjow::mustache::mustache(pageTemplate)
      .render(Fields{{"version", THRESHER_VERSION},
                     {"jdk", setting.jdk},
                     {"processor", setting.processor},
                     {"alone", comparisons.size() == 1},
                     {"sections", sections}});
}

}  // namespace thresher::tools
