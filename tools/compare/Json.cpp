#include <nlohmann/json.hpp>

#include "tools/compare/Reports.h"

namespace thresher::tools {
namespace {

using Json = nlohmann::ordered_json;

Json jsonOf(const Split& split) {
  Json json;
  for (size_t i = 0; i < split.size(); i++) json[std::string(activities[i].word)] = split[i];
  return json;
}

Json jsonOf(const Profile& profile) {
  Json json{{"samples", profile.samples},
            {"wallSeconds", profile.wallSeconds},
            {"cpuSeconds", jsonOf(profile.split)},
            {"periods", Json::array()},
            {"methods", Json::array()}};
  for (const Split& period : profile.periods) json["periods"].push_back(jsonOf(period));
  for (const HotMethod& method : profile.hottest) {
    json["methods"].push_back({{"name", method.name},
                               {"samples", method.samples},
                               {"cpuSeconds", jsonOf(method.split)},
                               {"tier", method.tier},
                               {"compilations", method.compilations},
                               {"deoptimisations", method.deoptimizations}});
  }
  return json;
}

// Null if there are none.
Json ratiosOf(bool isSteady, const auto& ratioFor) {
  Json json;
  const auto add = [&](const char* name, double Run::* figure) {
    if (const std::optional<Estimate> ratio = ratioFor(figure))
      json[name] = {{"value", ratio->value}, {"error", ratio->error}};
  };
  add("seconds", &Run::wallSeconds);
  if (isSteady) add("firstSeconds", &Run::firstSeconds);
  add("peakBytes", &Run::peakBytes);
  return json;
}

Json jsonOf(const Outcome& outcome, const Comparison& comparison) {
  Json json{{"name", outcome.vm.name}, {"title", outcome.vm.title}, {"measured", outcome.isMeasured()}};
  if (outcome.isMeasured()) {
    const Estimate speedUp = comparison.speedUpOf(outcome);
    json.update({{"seconds", outcome.mean().value},
                 {"secondsError", outcome.mean().error},
                 {"spread", outcome.spread()},
                 {"cpuSeconds", outcome.mean(&Run::cpuSeconds).value},
                 {"peakBytes", static_cast<uint64_t>(outcome.mean(&Run::peakBytes).value)},
                 {"speedUp", speedUp.value},
                 {"speedUpError", speedUp.error},
                 {"overHotSpot", ratiosOf(comparison.workload.isSteady,
                                          [&](auto figure) { return comparison.ratio(outcome, "hotspot", figure); })}});
    if (comparison.workload.isSteady) json["firstSeconds"] = outcome.mean(&Run::firstSeconds).value;
  }
  json["runs"] = Json::array();
  for (const Run& run : outcome.runs) {
    json["runs"].push_back({{"seconds", run.wallSeconds},
                            {"cpuSeconds", run.cpuSeconds},
                            {"peakBytes", static_cast<uint64_t>(run.peakBytes)},
                            {"status", run.status}});
    if (comparison.workload.isSteady) json["runs"].back()["firstSeconds"] = run.firstSeconds;
  }
  if (outcome.profile) json["profile"] = jsonOf(*outcome.profile);
  return json;
}

}  // namespace

std::string jsonReport(const Setting& setting, const std::vector<Comparison>& comparisons) {
  Json json{{"thresher", THRESHER_VERSION},
            {"jdk", setting.jdk},
            {"processor", setting.processor},
            {"comparisons", Json::array()}};
  for (const Comparison& comparison : comparisons) {
    Json vms = Json::array();
    for (const Outcome& outcome : comparison.outcomes) vms.push_back(jsonOf(outcome, comparison));
    json["comparisons"].push_back({{"name", comparison.workload.name},
                                   {"arguments", comparison.workload.arguments},
                                   {"steady", comparison.workload.isSteady},
                                   {"agree", comparison.problems.empty()},
                                   {"problems", comparison.problems},
                                   {"remarks", comparison.remarks},
                                   {"vms", vms}});
  }
  for (const std::string& vm : vmNames()) {
    const Json means = ratiosOf(true, [&](auto figure) { return meanRatio(comparisons, vm, "hotspot", figure); });
    if (!means.is_null()) json["meansOverHotSpot"][vm] = means;
  }
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace thresher::tools
