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
                               {"cpuSeconds", jsonOf(method.split)},
                               {"tier", method.tier},
                               {"compilations", method.compilations},
                               {"deoptimisations", method.deoptimizations}});
  }
  return json;
}

Json jsonOf(const Outcome& outcome, const Comparison& comparison) {
  Json json{{"name", outcome.vm.name}, {"title", outcome.vm.title}, {"measured", outcome.isMeasured()}};
  if (outcome.isMeasured()) {
    json.update({{"seconds", outcome.seconds()},
                 {"spread", outcome.spread()},
                 {"cpuSeconds", outcome.median(&Run::cpuSeconds)},
                 {"peakBytes", static_cast<uint64_t>(outcome.median(&Run::peakBytes))},
                 {"speedUp", comparison.baseline()->seconds() / outcome.seconds()}});
  }
  json["runs"] = Json::array();
  for (const Run& run : outcome.runs) {
    json["runs"].push_back({{"seconds", run.wallSeconds},
                            {"cpuSeconds", run.cpuSeconds},
                            {"peakBytes", static_cast<uint64_t>(run.peakBytes)},
                            {"status", run.status}});
  }
  if (outcome.profile) json["profile"] = jsonOf(*outcome.profile);
  return json;
}

}  // namespace

std::string jsonReport(const std::vector<Comparison>& comparisons) {
  Json json{{"thresher", THRESHER_VERSION}, {"comparisons", Json::array()}};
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
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace thresher::tools
