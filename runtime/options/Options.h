// The command line. Table.cpp has a row for each option, from which the parser, the help and the manual all come. What
// vm/ and the engines need goes into `settings`; what only runtime/ reads is here. Both are constant once the VM boots,
// but for the few flags that are writable.
#pragma once

#include <jni.h>

#include <cstdarg>
#include <cstdint>
#include <cstdio>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "vm/support/Settings.h"

namespace thresher {

struct AssertionRule {
  std::string name;  // of a class or a package, with dots
  bool enabled;
};

struct AgentOption {
  std::string name;  // a path, or a library's name without "lib" and ".so"
  bool isPath;
  std::optional<std::string> options;
};

struct Options {
  // Empty if it is not set.
  [[nodiscard]] std::string property(std::string_view name) const {
    const auto found = properties.find(name);
    return found == properties.end() ? "" : found->second;
  }

  std::vector<std::string> arguments;  // as RuntimeMXBean.getInputArguments reports them
  std::map<std::string, std::string, std::less<>> properties;
  std::set<std::string_view> flagsGiven;
  std::set<std::string_view> flagsDerived;           // from the machine
  std::map<std::string_view, unsigned> repetitions;  // of each module option

  bool userAssertions = false;
  bool systemAssertions = false;
  std::vector<AssertionRule> classAssertions;  // a later rule wins
  std::vector<AssertionRule> packageAssertions;

  uint64_t activeProcessorCount = 0;  // 0 unless it is given
  uint64_t maxRam = 0;
  double maxRamPercentage = 25;
  double minRamPercentage = 50;
  double initialRamPercentage = 0;
  uint64_t maxDirectMemorySize = 0;
  uint64_t threadStackKilobytes = Settings().threadStackSize / 1024;
  bool useContainerSupport = true;
  double thresholdScaling = 1;
  uint64_t minHeapFreeRatio = 40;
  uint64_t maxHeapFreeRatio = 70;
  bool dumpsOnOutOfMemory = false;
  std::string heapDumpPath;
  std::string onOutOfMemory;
  std::string errorFile;
  bool raisesFileLimit = true;
  bool crashOnOutOfMemory = false;
  bool disableExplicitGc = false;
  bool reduceSignalUsage = false;
  bool showCodeDetails = true;
  bool ignoreUnrecognized = false;
  bool printFlagsFinal = false;
  bool printOptions = false;
  bool printOptionsManual = false;
  bool usePerfData = true;
  bool hidePerfData = false;
  bool disableAttach = false;
  std::vector<AgentOption> agents;
  bool allowsDynamicAgents = true;
  std::vector<std::string> recordings;
  std::string recorderOptions;
  bool startsManagement = false;
  bool printGc = false;
  bool printGcDetails = false;
  std::string gcLogFile;
  std::string sampleStacks;
  std::string sampleLog;

  // What a program that embeds the VM may pass.
  jint (*vfprintfHook)(FILE*, const char*, va_list) = nullptr;
  void (*exitHook)(jint) = nullptr;
  void (*abortHook)() = nullptr;
};

inline Options& options = *new Options;

// Why the VM cannot start, if it cannot.
using Refusal = std::optional<std::string>;

// Adds a root module, as --add-modules does.
void requireModule(std::string_view name);

// Whether the JDK's JMX agent is to start with the VM.
bool wantsManagementAgent();

// %p becomes the process's id, and %% a percent sign.
std::string withProcessId(std::string_view pattern);

// What -XX:ActiveProcessorCount says, or else what the process's affinity and quota allow now.
uint64_t activeProcessorCount();

// Reads JAVA_TOOL_OPTIONS, the arguments and _JAVA_OPTIONS, in that order, and derives what they leave open.
[[nodiscard]] Refusal readOptions(const JavaVMInitArgs& arguments);

}  // namespace thresher
