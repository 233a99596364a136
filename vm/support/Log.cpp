#include "vm/support/Log.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <map>
#include <memory>
#include <mutex>

#include "vm/support/Clock.h"
#include "vm/support/LogFile.h"
#include "vm/support/Sizes.h"
#include "vm/support/Split.h"
#include "vm/support/TimeOfDay.h"

namespace thresher {
namespace {

// By Topic. All are logged at the level "info".
constexpr std::array<std::string_view, 8> topicTags{"gc",        "gc,start",   "gc,heap",      "gc,init",
                                                    "safepoint", "class,load", "class,unload", "redefine,class,load"};
constexpr std::array<std::string_view, 6> levelNames{"trace", "debug", "info", "warning", "error", "off"};
constexpr size_t infoLevel = 2;
constexpr uint64_t mostLogFiles = 1000;

const int64_t logStart = monotonicNanos();

std::string wallTime(bool isLocal) {
  const auto millis =
      std::chrono::floor<std::chrono::milliseconds>(std::chrono::system_clock::now().time_since_epoch()).count();
  const auto seconds = static_cast<std::time_t>(millis / 1000);
  return fmt::format("{}.{:03}{}", formatTime("%FT%T", seconds, isLocal), millis % 1000,
                     formatTime("%z", seconds, isLocal));
}

struct Decorator {
  std::string_view name;
  std::string_view abbreviation;
  std::string (*text)(Topic);
};

constexpr std::array decoratorTable{
    Decorator{"time", "t", [](Topic) { return wallTime(true); }},
    Decorator{"utctime", "utc", [](Topic) { return wallTime(false); }},
    Decorator{"uptime", "u",
              [](Topic) { return fmt::format("{:.3f}s", static_cast<double>(monotonicNanos() - logStart) / 1e9); }},
    Decorator{"timemillis", "tm", [](Topic) { return fmt::format("{}ms", wallMillis()); }},
    Decorator{"uptimemillis", "um",
              [](Topic) { return fmt::format("{}ms", (monotonicNanos() - logStart) / nanosPerMilli); }},
    Decorator{"timenanos", "tn", [](Topic) { return fmt::format("{}ns", monotonicNanos()); }},
    Decorator{"uptimenanos", "un", [](Topic) { return fmt::format("{}ns", monotonicNanos() - logStart); }},
    Decorator{"hostname", "hn",
              [](Topic) {
                std::array<char, 256> name{};
                gethostname(name.data(), name.size() - 1);
                return std::string(name.data());
              }},
    Decorator{"pid", "p", [](Topic) { return std::to_string(getpid()); }},
    Decorator{"tid", "ti", [](Topic) { return std::to_string(gettid()); }},
    Decorator{"level", "l", [](Topic) { return std::string(levelNames[infoLevel]); }},
    Decorator{"tags", "tg", [](Topic topic) { return std::string(topicTags[static_cast<size_t>(topic)]); }},
};

struct LogOutput {
  std::unique_ptr<LogFile> file;
  uint32_t topics = 0;
  uint32_t decorators = 0;
  std::array<size_t, decoratorTable.size()> widths{};  // a column never gets narrower
};

std::mutex logLock;
auto& logOutputs = *new std::map<std::string, LogOutput, std::less<>>;

void publishTopics() {
  uint32_t all = 0;
  for (const auto& [name, output] : logOutputs) all |= output.topics;
  loggedTopics = all;
}

// `selection` is tags joined by plus signs. With a star after it, a topic may have others too.
bool selects(std::string_view selection, std::string_view tags) {
  if (selection == "all" || selection == "all*") return true;
  const bool isOpen = selection.ends_with('*');
  const auto wanted = split(selection.substr(0, selection.size() - (isOpen ? 1 : 0)), '+');
  const auto present = split(tags, ',');
  return (isOpen || wanted.size() == present.size()) &&
         std::ranges::all_of(wanted, [&](std::string_view tag) { return std::ranges::count(present, tag) != 0; });
}

LogOutcome applySelections(std::string_view what, uint32_t& topics) {
  bool wantsAny = false;
  bool foundAny = false;
  for (const std::string_view each : split(what.empty() ? "all" : what, ',')) {
    const auto [selection, levelName] = splitOnce(each, '=');
    const size_t level = levelName.empty() ? infoLevel : std::ranges::find(levelNames, levelName) - levelNames.begin();
    if (level == levelNames.size()) return {fmt::format("Invalid level '{}' in log selection.", levelName)};
    wantsAny |= level <= infoLevel;
    for (size_t topic = 0; topic < topicTags.size(); topic++) {
      if (!selects(selection, topicTags[topic])) continue;
      foundAny |= level <= infoLevel;
      topics = level <= infoLevel ? topics | 1U << topic : topics & ~(1U << topic);
    }
  }
  return {std::nullopt, wantsAny && !foundAny};
}

std::optional<std::string> parseDecorators(std::string_view names, uint32_t& decorators) {
  if (names == "none") return std::nullopt;
  for (const std::string_view name : split(names.empty() ? "uptime,level,tags" : names, ',')) {
    const auto* found = std::ranges::find_if(
        decoratorTable, [&](const Decorator& each) { return each.name == name || each.abbreviation == name; });
    if (found == decoratorTable.end()) return fmt::format("Invalid decorator '{}'.", name);
    decorators |= 1U << (found - decoratorTable.begin());
  }
  return std::nullopt;
}

std::optional<std::string> parseRotation(std::string_view options, LogFile::Rotation& rotation) {
  for (const std::string_view option : split(options, ',')) {
    const auto [name, text] = splitOnce(option, '=');
    const std::optional<uint64_t> value = parseSize(text);
    if (name == "filecount" && value && *value <= mostLogFiles) {
      rotation.fileCount = *value;
    } else if (name == "filesize" && value) {
      rotation.fileSize = *value;
    } else if (name != "foldmultilines") {
      return fmt::format("Invalid option '{}' for a log output.", option);
    }
  }
  return std::nullopt;
}

std::string expandFileName(std::string name) {
  const std::pair<std::string_view, std::string> parts[] = {{"%p", std::to_string(getpid())},
                                                            {"%t", formatTime("%F_%H-%M-%S")}};
  for (const auto& [mark, text] : parts) {
    if (const size_t at = name.find(mark); at != std::string::npos) name.replace(at, mark.size(), text);
  }
  return name;
}

// "stdout", "stderr" or "file=<name>".
std::string canonicalOutput(std::string_view output) {
  if (output.empty() || output == "stdout" || output == "#0") return "stdout";
  if (output == "stderr" || output == "#1") return "stderr";
  std::string name(output.substr(output.starts_with("file=") ? std::strlen("file=") : 0));
  std::erase(name, '"');
  return "file=" + name;
}

}  // namespace

void logLine(Topic topic, std::string_view text) {
  const std::string message = withoutControls(text);
  const std::scoped_lock guard(logLock);
  for (auto& [name, output] : logOutputs) {
    if ((output.topics >> static_cast<unsigned>(topic) & 1) == 0) continue;
    std::string line;
    for (size_t i = 0; i < decoratorTable.size(); i++) {
      if ((output.decorators >> i & 1) == 0) continue;
      const std::string decoration = decoratorTable[i].text(topic);
      output.widths[i] = std::max(output.widths[i], decoration.size());
      line += fmt::format("[{:{}}]", decoration, output.widths[i]);
    }
    output.file->write(fmt::format("{}{}{}\n", line, line.empty() ? "" : " ", message));
  }
}

LogOutcome configureLog(const LogRequest& request) {
  const std::string name = canonicalOutput(request.output);
  const std::scoped_lock guard(logLock);
  const auto known = logOutputs.find(name);
  uint32_t topics = known == logOutputs.end() ? 0 : known->second.topics;
  uint32_t decorators = 0;
  LogFile::Rotation rotation;
  LogOutcome outcome = applySelections(request.what, topics);
  if (!outcome.error) outcome.error = parseDecorators(request.decorators, decorators);
  if (!outcome.error) outcome.error = parseRotation(request.options, rotation);
  if (outcome.error) return outcome;

  if (known == logOutputs.end()) {
    const std::string path = expandFileName(std::string(splitOnce(name, '=').second));
    auto file = name.starts_with("file=") ? std::make_unique<LogFile>(path, rotation)
                                          : std::make_unique<LogFile>(name == "stdout" ? stdout : stderr);
    if (!file->isOpen()) return {fmt::format("Error opening log file '{}': {}", path, std::strerror(errno))};
    logOutputs[name] = {std::move(file), topics, decorators};
  } else {
    known->second.topics = topics;
    if (!request.decorators.empty()) known->second.decorators = decorators;
  }
  publishTopics();
  return outcome;
}

void disableLogs() {
  const std::scoped_lock guard(logLock);
  logOutputs.clear();
  publishTopics();
}

void rotateLogs() {
  const std::scoped_lock guard(logLock);
  for (auto& [name, output] : logOutputs) output.file->rotate();
}

bool isLoggedToStandardOutput(Topic topic) {
  const std::scoped_lock guard(logLock);
  const auto found = logOutputs.find("stdout");
  return found != logOutputs.end() && (found->second.topics >> static_cast<unsigned>(topic) & 1) != 0;
}

std::string describeLogs() {
  std::string text = fmt::format("Available log levels: {}\nAvailable log decorators:", fmt::join(levelNames, ", "));
  for (const Decorator& each : decoratorTable) text += fmt::format(" {} ({})", each.name, each.abbreviation);
  text += fmt::format("\nAvailable tag sets: {}\nLog output configuration:\n", fmt::join(topicTags, "; "));
  const std::scoped_lock guard(logLock);
  for (const auto& [name, output] : logOutputs) {
    text += fmt::format(" {} all=off", name);
    for (size_t topic = 0; topic < topicTags.size(); topic++) {
      if ((output.topics >> topic & 1) != 0)
        text += fmt::format(",{}=info", fmt::join(split(topicTags[topic], ','), "+"));
    }
    text += '\n';
  }
  return text;
}

}  // namespace thresher
