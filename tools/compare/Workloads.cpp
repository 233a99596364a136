#include "tools/compare/Workloads.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <utility>

#include "tools/command/Home.h"

namespace thresher::tools {
namespace {

constexpr unsigned programRuns = 5;
constexpr unsigned steadyRuns = 3;
constexpr unsigned startUpRuns = 11;

// docs/compare.md describes the folder.
std::vector<Workload> allBenchmarks(const std::filesystem::path& folder, double seconds) {
  std::ifstream list(folder / "list.txt");
  if (!list) throw std::runtime_error(fmt::format("the benchmarks are missing from {}", folder.string()));
  std::vector<Workload> all;
  for (std::string kind, name, description; std::getline(list >> kind >> name >> std::ws, description);) {
    const bool isSteady = kind == "steady";
    std::vector<std::string> arguments{"-cp", folder / "classes", "-Djava.library.path=" + folder.string()};
    const bool usesSnippets = name.starts_with("Snippet");
    if (usesSnippets) {
      arguments[1] += ":" + (vmDirectory() / "thresher-snippets.jar").string();
      arguments.insert(arguments.end(), {"-XX:+IgnoreUnrecognizedVMOptions", "-XX:+EnableCodeSnippets"});
    }
    if (const auto options = folder / (name + ".options"); exists(options)) arguments.push_back("@" + options.string());
    if (isSteady) {
      arguments.insert(arguments.end(), {"Benchmark", name, fmt::to_string(seconds)});
    } else {
      arguments.push_back(name);
    }
    all.push_back({name, description, arguments, isSteady, isSteady ? steadyRuns : startUpRuns, usesSnippets});
  }
  std::ranges::sort(all, {}, [](const Workload& each) { return std::pair(!each.isSteady, each.name); });
  return all;
}

}  // namespace

Workload usersProgram(const std::vector<std::string>& arguments) {
  return {fmt::format("java {}", fmt::join(arguments, " ")), "", arguments, false, programRuns};
}

std::vector<Workload> benchmarks(const std::filesystem::path& suite, const std::vector<std::string>& names,
                                 double seconds) {
  std::vector<Workload> all = allBenchmarks(suite, seconds);
  if (names.empty()) return all;
  std::vector<Workload> chosen;
  for (const std::string& name : names) {
    const auto found = std::ranges::find(all, name, &Workload::name);
    if (found == all.end()) {
      std::string known;
      for (const Workload& each : all) known += " " + each.name;
      throw std::invalid_argument(fmt::format(
          "no benchmark is called {}; a program's arguments come after --. The benchmarks are:{}", name, known));
    }
    chosen.push_back(*found);
  }
  return chosen;
}

}  // namespace thresher::tools
