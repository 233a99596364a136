#include "tools/compare/Vms.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "tools/command/Home.h"

namespace thresher::tools {
namespace {

std::vector<Vm> allVms(const std::filesystem::path& image) {
  namespace fs = std::filesystem;
  std::error_code absent;
  const fs::path jdk = fs::canonical(image / "lib/modules", absent).parent_path().parent_path();
  const fs::path ours = image / "bin/java";
  const fs::path theirs = jdk / "bin/java";
  const bool hasZero = !jdk.empty() && fs::exists(jdk / "lib/zero/libjvm.so");
  // On a port without HotSpot, the one name is a link to the other.
  const bool hasHotSpot = !jdk.empty() && fs::exists(jdk / "lib/server/libjvm.so") &&
                          !fs::equivalent(jdk / "lib/server", jdk / "lib/zero", absent);
  return {
      {"zero", "Zero", ours, {"-Xint", "-XX:SharkCache=off"}, Vm::Cache::None, "openjdk-zero"},
      {"shark", "Shark", ours, {}, Vm::Cache::Empty, "hotspot"},
      {"warm", "Shark, warm", ours, {}, Vm::Cache::Warm, "hotspot"},
      {"openjdk-zero", "OpenJDK Zero", theirs, {"-zero"}, Vm::Cache::None, "", hasZero},
      {"hotspot", "HotSpot", theirs, {"-server"}, Vm::Cache::None, "", hasHotSpot},
  };
}

}  // namespace

std::vector<std::string> vmNames() {
  std::vector<std::string> names;
  for (const Vm& vm : allVms(home())) names.push_back(vm.name);
  return names;
}

std::vector<Vm> chooseVms(const std::filesystem::path& image, const std::vector<std::string>& names) {
  std::vector<Vm> chosen;
  for (const Vm& vm : allVms(image)) {
    if (names.empty() ? !vm.isPresent : std::ranges::count(names, vm.name) == 0) continue;
    if (!vm.isPresent) throw std::runtime_error(fmt::format("the JDK has no {}", vm.title));
    chosen.push_back(vm);
  }
  return chosen;
}

}  // namespace thresher::tools
