#include "tools/compare/Setting.h"

#include <fmt/core.h>
#include <sys/utsname.h>

#include <fstream>
#include <regex>

#include "vm/support/Machine.h"

namespace thresher::tools {
namespace {

// The pattern's group in the first line that matches, or "".
std::string valueIn(const std::filesystem::path& file, const char* pattern) {
  const std::regex expression(pattern);
  std::ifstream lines(file);
  std::smatch match;
  for (std::string line; std::getline(lines, line);) {
    if (std::regex_search(line, match, expression)) return match[1];
  }
  return "";
}

}  // namespace

Setting describeSetting(const std::filesystem::path& image) {
  utsname system{};
  uname(&system);
  // Each port's kernel has its own title for the model.
  const std::string model = valueIn("/proc/cpuinfo", R"(^(?:model name|cpu|cpu model|Processor)\s*: (.+))");
  return {
      fmt::format("{} {}", valueIn(image / "release", R"re(^IMPLEMENTOR="(.*)")re"),
                  valueIn(image / "release", R"re(^JAVA_VERSION="(.*)")re")),
      fmt::format("{}{}{}, {} processors", model, model.empty() ? "" : ", ", system.machine, schedulableProcessors())};
}

}  // namespace thresher::tools
