#include "runtime/options/Options.h"

#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>

#include <bit>
#include "runtime/options/Table.h"
#include "shark/host/Processor.h"
#include "vm/heap/Heap.h"
#include "vm/support/Clock.h"
#include "vm/support/Log.h"
#include "vm/support/Machine.h"
#include "vm/support/Print.h"
#include "vm/support/Split.h"

namespace thresher {
namespace {

constexpr uint64_t megabyte = uint64_t{1} << 20;
constexpr uint64_t smallestHeap = 2 * megabyte;
constexpr uint64_t smallHeap = 128 * megabyte;
constexpr uint64_t smallestStackKilobytes = 128;
constexpr uint64_t largestStackKilobytes = uint64_t{1} << 20;

bool given(std::string_view flag) { return options.flagsGiven.contains(flag); }

Refusal applyEnvironment(const char* variable) {
  const char* text = secure_getenv(variable);
  if (text == nullptr) return std::nullopt;
  printTo(stderr, "Picked up {}: {}\n", variable, text);
  return applyOptions(text);
}

Refusal applyArgument(const JavaVMOption& argument) {
  const std::string_view text = argument.optionString;
  if (text == "vfprintf") {
    options.vfprintfHook = reinterpret_cast<decltype(options.vfprintfHook)>(argument.extraInfo);
  } else if (text == "exit") {
    options.exitHook = reinterpret_cast<decltype(options.exitHook)>(argument.extraInfo);
  } else if (text == "abort") {
    options.abortHook = reinterpret_cast<decltype(options.abortHook)>(argument.extraInfo);
  } else {
    return applyOption(text);
  }
  return std::nullopt;
}

uint64_t shareOfRam(double percentage) {
  const double bytes = static_cast<double>(options.maxRam) * percentage / 100;
  // The address space must also hold the stacks, the run-time image and LLVM.
  const uint64_t addressable = std::min<uint64_t>(addressSpaceLimit(), SIZE_MAX) / 4;
  return static_cast<uint64_t>(std::min(bytes, static_cast<double>(addressable))) / smallestHeap * smallestHeap;
}

Refusal sizeHeap() {
  uint64_t& initial = settings.initialHeapSize;
  uint64_t& largest = settings.maxHeapSize;
  if (!given("MaxHeapSize")) {
    largest = shareOfRam(options.minRamPercentage);
    if (largest >= smallHeap) largest = std::max(shareOfRam(options.maxRamPercentage), smallHeap);
    largest = std::max({largest, initial, smallestHeap});
  }
  if (!given("InitialHeapSize"))
    initial = std::min(std::max(shareOfRam(options.initialRamPercentage), heap::defaultInitialSize), largest);
  if (largest < smallestHeap) return "Too small maximum heap";
  if (largest > SIZE_MAX / 2) return "The maximum heap size exceeds the address space";
  if (initial > largest) return "Initial heap size set to a larger value than the maximum heap size";
  return std::nullopt;
}

Refusal sizeStacks() {
  const uint64_t kilobytes = options.threadStackKilobytes;
  if (kilobytes == 0) return std::nullopt;
  if (kilobytes < smallestStackKilobytes) {
    return fmt::format("The Java thread stack size specified is too small. Specify at least {}k",
                       smallestStackKilobytes);
  }
  if (kilobytes > largestStackKilobytes) return "Invalid thread stack size: it exceeds 1g";
  settings.threadStackSize = kilobytes * 1024;
  return std::nullopt;
}

Refusal deriveTheRest() {
  const GroupLimits limits = options.useContainerSupport ? controlGroupLimits() : GroupLimits{};
  if (!given("MaxRAM")) options.maxRam = std::min(physicalMemory(), limits.memory);
  settings.processorCount = options.activeProcessorCount != 0 ? options.activeProcessorCount
                                                              : std::min(schedulableProcessors(), limits.processors);
  if (options.thresholdScaling == 0) settings.mode = ExecutionMode::Interpreted;
  if (given("CompileThresholdScaling"))
    settings.compileThreshold = static_cast<uint64_t>(
        static_cast<double>(std::min<uint64_t>(settings.compileThreshold, INT32_MAX)) * options.thresholdScaling);
  if (settings.useBoehm) settings.compressedOops = false;
  options.flagsDerived = {"MaxRAM", "MaxHeapSize", "InitialHeapSize"};
  settings.maxVectorSize = std::bit_floor(std::clamp<uint64_t>(settings.maxVectorSize, 8, shark::hostVectorBytes()));
  if (settings.processorCount > INT32_MAX) return "Improperly specified VM option 'ActiveProcessorCount'";
  if (given("MaxDirectMemorySize")) {
    options.properties["sun.nio.MaxDirectMemorySize"] = std::to_string(options.maxDirectMemorySize);
  }
  if (Refusal refusal = sizeStacks()) return refusal;
  return sizeHeap();
}

// Programs that open many files count on this: the usual soft limit is 1,024.
void raiseFileLimit() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

Refusal startGcLog() {
  if (!options.printGc && !options.printGcDetails && options.gcLogFile.empty()) return std::nullopt;
  const std::string output = options.gcLogFile.empty() ? "" : "file=" + options.gcLogFile;
  return configureLog({options.printGcDetails ? "gc*" : "gc", output}).error;
}

}  // namespace

bool wantsManagementAgent() {
  const auto first = options.properties.lower_bound("com.sun.management");
  return options.startsManagement ||
         (first != options.properties.end() && first->first.starts_with("com.sun.management"));
}

uint64_t activeProcessorCount() {
  if (options.activeProcessorCount != 0) return options.activeProcessorCount;
  // Some libraries ask for each task, and the quota takes several files to read.
  constexpr int64_t quotaLifeMillis = 20;
  static std::atomic<uint64_t> quota{UINT64_MAX};
  static std::atomic<int64_t> expiry{0};
  if (options.useContainerSupport && monotonicMillis() >= expiry) {
    quota = controlGroupLimits().processors;
    expiry = monotonicMillis() + quotaLifeMillis;
  }
  return std::min(schedulableProcessors(), quota.load());
}

std::string withProcessId(std::string_view pattern) {
  std::string text;
  for (size_t i = 0; i < pattern.size(); i++) {
    const std::string_view pair = pattern.substr(i, 2);
    text += pair == "%p" ? std::to_string(getpid()) : std::string(1, pattern[i]);
    if (pair == "%p" || pair == "%%") i++;
  }
  return text;
}

Refusal readOptions(const JavaVMInitArgs& arguments) {
  const std::span<const JavaVMOption> all(arguments.options, arguments.nOptions);
  // This one also covers the options before it.
  options.ignoreUnrecognized =
      arguments.ignoreUnrecognized != 0 || std::ranges::any_of(all, [](const JavaVMOption& argument) {
        return argument.optionString == std::string_view("-XX:+IgnoreUnrecognizedVMOptions");
      });

  // Every other option wins over those of this file.
  for (const JavaVMOption& argument : all) {
    const auto [name, path] = splitOnce(argument.optionString, '=');
    if (Refusal refusal = name == "-XX:Flags" ? applyFlagsFile(path) : std::nullopt) return refusal;
  }
  if (Refusal refusal = applyEnvironment("JAVA_TOOL_OPTIONS")) return refusal;
  for (const JavaVMOption& argument : all) {
    if (Refusal refusal = applyArgument(argument)) return refusal;
  }
  if (Refusal refusal = applyEnvironment("_JAVA_OPTIONS")) return refusal;
  if (Refusal refusal = deriveTheRest()) return refusal;

  if (Refusal refusal = startGcLog()) return refusal;
  if (wantsManagementAgent()) requireModule("jdk.management.agent");
  if (options.raisesFileLimit) raiseFileLimit();
  if (options.printOptions) printHelp();
  if (options.printOptionsManual) printManual();
  std::fflush(stdout);
  if (options.printOptions || options.printOptionsManual) std::exit(0);
  return std::nullopt;
}

}  // namespace thresher
