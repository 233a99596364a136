// -Xlog: lines in the format of HotSpot's unified logging, for the topics that operators' tools read.
#pragma once

#include <fmt/core.h>

#include <atomic>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace thresher {

enum class Topic : uint8_t { Gc, GcStart, GcHeap, GcInit, Safepoint, ClassLoad, ClassUnload, Redefinition };

// A bit for each topic that has an output.
inline std::atomic<uint32_t> loggedTopics{0};
inline bool isLogged(Topic topic) {
  return (loggedTopics.load(std::memory_order_relaxed) >> static_cast<unsigned>(topic) & 1) != 0;
}

// Any thread may call it, with the world stopped too. Control characters are escaped.
void logLine(Topic topic, std::string_view text);

template <class... Arguments>
void log(Topic topic, fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  if (isLogged(topic)) logLine(topic, fmt::vformat(format, fmt::make_format_args(arguments...)));
}

// The four parts of -Xlog:<what>:<output>:<decorators>:<options>. Any may be empty.
struct LogRequest {
  std::string_view what;
  std::string_view output;
  std::string_view decorators;
  std::string_view options;
};

struct LogOutcome {
  std::optional<std::string> error;
  bool selectsNothing = false;  // it asks only for what this VM does not log
};

// Adds to what the output logs already.
LogOutcome configureLog(const LogRequest& request);
void disableLogs();
void rotateLogs();
// -verbose:gc and -verbose:class.
inline void setVerboseGc(bool isOn) { configureLog({isOn ? "gc" : "gc=off"}); }
inline void setVerboseClass(bool isOn) {
  configureLog({isOn ? "class+load,class+unload" : "class+load=off,class+unload=off"});
}
bool isLoggedToStandardOutput(Topic topic);
// For -Xlog:help and VM.log.
std::string describeLogs();

}  // namespace thresher
