#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <string>
#include <system_error>
#include <vector>

#include "tools/command/Commands.h"
#include "tools/command/Home.h"
#include "tools/compare/Reports.h"
#include "tools/compare/Tables.h"

namespace thresher::tools {
namespace {

constexpr unsigned mostRuns = 10'000;
constexpr double longestSeconds = 1e6;

std::string checkSeconds(const std::string& text) {
  double seconds = 0;
  const bool isFit = CLI::detail::lexical_cast(text, seconds) && seconds >= 0 && seconds <= longestSeconds;
  return isFit ? "" : fmt::format("{} is not a number from 0 to {}", text, longestSeconds);
}

// Before the runs, which may be long. The file is left as it is until they are over.
std::string checkWritable(const std::string& name) {
  if (name.empty() || std::filesystem::is_directory(name)) return fmt::format("'{}' is not a file's name", name);
  const std::filesystem::path path = std::filesystem::absolute(name);
  const std::filesystem::path needed = std::filesystem::exists(path) ? path : path.parent_path() / ".";
  if (access(needed.c_str(), W_OK) == 0) return "";
  return fmt::format("cannot write {}: {}", name, std::generic_category().message(errno));
}

// Every run reads it from its start.
std::string checkInput(const std::string& name) {
  const bool isFit = std::filesystem::is_regular_file(name) && access(name.c_str(), R_OK) == 0;
  return isFit ? "" : fmt::format("{} is not a plain file that can be read", name);
}

std::string checkImage(const std::string& name) {
  const bool isFit =
      std::filesystem::exists(name + "/bin/java") && std::filesystem::exists(name + "/lib/server/libthresher-gc.so");
  return isFit ? "" : fmt::format("{} is not a JDK image of Thresher's", name);
}

void save(const std::string& path, const std::string& text) {
  std::ofstream file(path, std::ios::binary);
  if (!(file << text).flush()) throw std::system_error(errno, std::generic_category(), "cannot write " + path);
}

std::vector<Comparison> compareBenchmarks(const std::vector<Workload>& workloads, const Plan& plan) {
  std::vector<Comparison> comparisons;
  BenchmarkTable table(plan.vms);
  for (const Workload& workload : workloads) table.add(comparisons.emplace_back(compare(workload, plan)));
  table.finish(comparisons);
  return comparisons;
}

}  // namespace

int compareCommand(CLI::App& parser, Arguments arguments) {
  Plan plan;
  std::vector<std::string> names;
  std::vector<std::string> vms;
  double seconds = 2;
  std::string input = plan.input;
  std::string image = home();
  std::string suite = vmDirectory() / "benchmarks";
  std::string json;
  std::string html;
  parser.add_option("BENCHMARK", names, "Without a program: which of Thresher's benchmarks to run; all by default");
  parser.add_option("--vm", vms, "Only this VM; can be repeated")
      ->check(CLI::IsMember(vmNames()))
      ->allow_extra_args(false);
  parser
      .add_option("--runs", plan.runs, "For each VM; by default 5, and for a benchmark 3, or 11 if it is of start-up")
      ->check(CLI::Range(1U, mostRuns));
  parser.add_option("--timeout", plan.timeLimit, "Give up on a VM whose run takes more seconds")->check(checkSeconds);
  parser.add_option("--seconds", seconds, "For each run of a steady benchmark; 2 by default")->check(checkSeconds);
  parser.add_option("--input", input, "Each run's standard input; empty by default")
      ->check(checkInput)
      ->type_name("FILE");
  parser.add_option("--jdk", image, "Another Thresher image, to compare with the VMs of its own JDK")
      ->check(checkImage)
      ->type_name("FOLDER");
  parser.add_option("--suite", suite, "Another set of benchmarks")->check(CLI::ExistingDirectory)->type_name("FOLDER");
  parser.add_option("--json", json, "Write the figures")->check(checkWritable)->type_name("FILE");
  parser.add_option("--html", html, "Profile Shark too, and write a page with charts")
      ->check(checkWritable)
      ->type_name("FILE");
  parser.footer(
      "To run your own program, end with -- and the arguments that you would give to java:\n"
      "  thresher compare --html report.html -- -jar app.jar\n"
      "The status is 1 if the runs differ in standard output or exit status.");

  const auto separator = std::ranges::find(arguments, std::string_view("--"));
  parse(parser, {arguments.begin(), separator});
  const bool hasProgram = separator != arguments.end();
  if (hasProgram && separator + 1 == arguments.end()) throw CLI::ValidationError("java's arguments must follow --");
  if (hasProgram && !names.empty()) throw CLI::ValidationError(names.front() + " belongs after --, or nothing does");
  std::vector<Workload> workloads;
  try {
    workloads =
        hasProgram ? std::vector{usersProgram({separator + 1, arguments.end()})} : benchmarks(suite, names, seconds);
  } catch (const std::invalid_argument& unknown) {
    throw CLI::ValidationError(unknown.what());
  }
  plan.vms = chooseVms(image, vms);
  plan.input = input;
  plan.profiles = !html.empty();

  const std::vector<Comparison> comparisons =
      hasProgram ? std::vector{compare(workloads.front(), plan)} : compareBenchmarks(workloads, plan);
  if (hasProgram) printComparison(comparisons.front());
  if (!json.empty()) save(json, jsonReport(describeSetting(image), comparisons));
  if (!html.empty()) save(html, htmlReport(describeSetting(image), comparisons));
  return std::ranges::all_of(comparisons, &Comparison::isSound) ? 0 : 1;
}

}  // namespace thresher::tools
