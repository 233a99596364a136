// The runs of one comparison. Each round gives every VM a turn, and starts with a different one, so that a machine that
// speeds up or slows down treats them alike.
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <map>
#include <sstream>
#include <utility>

#include "tools/compare/Comparison.h"
#include "tools/compare/Outputs.h"

namespace thresher::tools {
namespace {

// What the first run puts in the cache lets the second get further.
constexpr unsigned cacheFillingRuns = 2;
constexpr double noisyVariation = 0.1;

class Rounds {
 public:
  Rounds(const Workload& workload, const Plan& plan)
      : plan_(plan), rounds_(plan.runs != 0 ? plan.runs : workload.runs), result_{workload}, runner_(plan.timeLimit) {
    for (const Vm& vm : plan.vms) {
      result_.outcomes.push_back({vm});
      runsInAll_ += rounds_ + (vm.cache == Vm::Cache::Warm ? cacheFillingRuns : 0) + (isProfiled(vm) ? 1 : 0);
    }
  }
  Rounds(const Rounds&) = delete;
  Rounds& operator=(const Rounds&) = delete;
  ~Rounds() { std::fputs(clearLine_, stderr); }

  Comparison run() {
    std::vector<Outcome>& outcomes = result_.outcomes;
    for (Outcome& outcome : outcomes) {
      for (unsigned i = 0; outcome.vm.cache == Vm::Cache::Warm && i < cacheFillingRuns; i++) {
        runChecked(outcome, "filling the cache");
      }
    }
    for (unsigned round = 0; round < rounds_; round++) {
      for (size_t turn = 0; turn < outcomes.size(); turn++) {
        Outcome& outcome = outcomes[(round + turn) % outcomes.size()];
        if (const auto run = runChecked(outcome, fmt::format("run {}", round + 1))) outcome.runs.push_back(*run);
      }
    }
    compareVms();
    remarkOnNoise();
    for (Outcome& outcome : outcomes) {
      if (isProfiled(outcome.vm) && outcome.isMeasured()) takeProfile(outcome);
    }
    return result_;
  }

 private:
  // A VM's first run, with which its later ones must agree.
  struct First {
    int status;
    bool hasVaried = false;
  };

  [[nodiscard]] bool isProfiled(const Vm& vm) const { return plan_.profiles && vm.cache != Vm::Cache::None; }
  [[nodiscard]] std::filesystem::path fileOf(const Vm& vm, const char* kind) const {
    return runner_.scratch() / fmt::format("{}.{}", vm.name, kind);
  }

  Run launch(const Vm& vm, std::string_view purpose, const std::vector<std::string>& flags = {}) {
    fmt::print(stderr, "{}[{}/{}] {}: {}{}", clearLine_, ++runsBegun_, runsInAll_, vm.title, purpose,
               *clearLine_ == '\0' ? "\n" : "");
    std::vector<std::string> command = vm.flags;
    command.insert(command.begin(), vm.launcher);
    if (vm.cache == Vm::Cache::Empty) std::filesystem::remove_all(fileOf(vm, "cache"));
    if (vm.cache != Vm::Cache::None) command.push_back("-XX:SharkCache=" + fileOf(vm, "cache").string());
    command.insert(command.end(), flags.begin(), flags.end());
    command.insert(command.end(), result_.workload.arguments.begin(), result_.workload.arguments.end());
    return runner_.run(command, {plan_.input, fileOf(vm, "output"), fileOf(vm, "errors")});
  }

  [[nodiscard]] std::string describeEnding(const Vm& vm, int status) const {
    const bool hasComplaint = status != 0 && !std::filesystem::is_empty(fileOf(vm, "errors"));
    return fmt::format("exits with status {}{}", status,
                       hasComplaint ? ", saying " + firstLine(fileOf(vm, "errors")) : "");
  }

  // Leaves only the checksum in the output.
  bool readRoundTime(const Vm& vm, Run& run) const {
    std::string last;
    std::ifstream lines(fileOf(vm, "output"));
    for (std::string line; std::getline(lines, line);) last = line;
    std::string checksum;
    double nanos = 0;
    double firstEndNanos = 0;
    if (run.status != 0 || !(std::istringstream(last) >> checksum >> nanos >> firstEndNanos)) return false;
    std::ofstream(fileOf(vm, "output")) << checksum << '\n';
    run.wallSeconds = nanos / 1e9;
    run.firstSeconds = (firstEndNanos / 1e9) - run.launchSeconds;
    return true;
  }

  std::optional<Run> runChecked(Outcome& outcome, std::string_view purpose) {
    const Vm& vm = outcome.vm;
    if (outcome.gaveUp) {
      runsBegun_++;
      return std::nullopt;
    }
    Run run = launch(vm, purpose);
    if (run.timedOut) {
      result_.remarks.push_back(fmt::format("{} took over {} s, and was stopped.", vm.title, plan_.timeLimit));
    } else if (result_.workload.isSteady && !readRoundTime(vm, run)) {
      result_.problems.push_back(fmt::format("{} gives no result: it {}.", vm.title, describeEnding(vm, run.status)));
    } else {
      compareWithFirst(vm, run, purpose);
      return run;
    }
    outcome.gaveUp = true;
    return std::nullopt;
  }

  void compareWithFirst(const Vm& vm, const Run& run, std::string_view purpose) {
    const auto [entry, isFirst] = firsts_.try_emplace(vm.name, First{run.status});
    First& first = entry->second;
    if (isFirst) {
      std::filesystem::rename(fileOf(vm, "output"), fileOf(vm, "first"));
      if (run.status != 0) result_.remarks.push_back(fmt::format("{} {}.", vm.title, describeEnding(vm, run.status)));
      return;
    }
    const std::optional<std::string> difference = run.status != first.status
                                                      ? "it " + describeEnding(vm, run.status)
                                                      : firstDifference(fileOf(vm, "output"), fileOf(vm, "first"));
    if (!difference || std::exchange(first.hasVaried, true)) return;
    result_.problems.push_back(
        fmt::format("{} differs from its own first run ({}): {}.", vm.title, purpose, *difference));
  }

  // The JDK's own VMs come last, and are the likeliest to be right.
  void compareVms() {
    std::vector<Vm> finished = plan_.vms;
    std::erase_if(finished, [&](const Vm& vm) { return !firsts_.contains(vm.name); });
    for (const Vm& vm : finished) {
      const Vm& model = finished.back();
      if (&vm == &model) break;
      if (const int status = firsts_.at(vm.name).status; status != firsts_.at(model.name).status) {
        result_.problems.push_back(fmt::format("{} exits with status {}, and {} with {}.", vm.title, status,
                                               model.title, firsts_.at(model.name).status));
      }
      if (const auto difference = firstDifference(fileOf(vm, "first"), fileOf(model, "first"))) {
        result_.problems.push_back(fmt::format("{} differs from {}: {}.", vm.title, model.title, *difference));
      }
    }
  }

  void remarkOnNoise() {
    if (rounds_ == 1) result_.remarks.emplace_back("One run cannot show its noise: give --runs.");
    for (const Outcome& outcome : result_.outcomes) {
      const double variation = outcome.isMeasured() ? variationOf(outcome.samples(&Run::wallSeconds)) : 0;
      if (variation > noisyVariation) {
        result_.remarks.push_back(fmt::format(
            "{} is NOISY: its times have a standard deviation of {:.0f}%. Stop other programs, or give more --runs.",
            outcome.vm.title, 100 * variation));
      }
      const std::optional<Estimate> ratio = result_.ratio(outcome, outcome.vm.peer);
      if (ratio && ratio->hasError() && ratio->mayBe(1) && !result_.workload.isSteady) {
        result_.remarks.push_back(fmt::format("{} and {} differ by no more than the noise.", outcome.vm.title,
                                              result_.find(outcome.vm.peer)->vm.title));
      }
    }
  }

  // A run of its own, so that sampling costs the measured ones nothing.
  void takeProfile(Outcome& outcome) {
    const std::filesystem::path log = fileOf(outcome.vm, "log");
    const Run run = launch(outcome.vm, "profiling", {"-XX:SampleLog=" + log.string()});
    if (!run.timedOut) outcome.profile = readProfile(log, run);
  }

  const Plan& plan_;
  const unsigned rounds_;
  Comparison result_;
  Runner runner_;
  std::map<std::string, First> firsts_;
  uint64_t runsBegun_ = 0;
  uint64_t runsInAll_ = 0;
  const char* clearLine_ = isatty(STDERR_FILENO) != 0 ? "\r\033[K" : "";
};

}  // namespace

Comparison compare(const Workload& workload, const Plan& plan) { return Rounds(workload, plan).run(); }

}  // namespace thresher::tools
